/* Intel's events under the names of libpfm4 4.13, found by comparing its encodings with Intel's. */
#include "resolve/foreign/foreign.h"

/* PERF_METRICS is the name in Intel's own tools. */
static const struct ppe_renaming architectural[] = {
	{ "unhalted_core_cycles", "cpu_clk_unhalted.thread_p" },
	{ "unhalted_core_cycles", "event=0x3c" },
	{ "unhalted_reference_cycles", "event=0,umask=3" },
	{ "instruction_retired", "inst_retired.any_p" },
	{ "instruction_retired", "event=0xc0" },
	{ "instructions_retired", "inst_retired.any_p" },
	{ "instructions_retired", "event=0xc0" },
	{ "branch_instructions_retired", "event=0xc4" },
	{ "mispredicted_branch_retired", "event=0xc5" },
	{ "llc_references", "event=0x2e,umask=0x4f" },
	{ "last_level_cache_references", "event=0x2e,umask=0x4f" },
	{ "llc_misses", "event=0x2e,umask=0x41" },
	{ "last_level_cache_misses", "event=0x2e,umask=0x41" },
	{ "longest_lat_cache.references", "event=0x2e,umask=0x4f" },
	{ "l1d", "l1d.replacement" },
	{ "itlb", "itlb.itlb_flush" },
	{ "perf_metrics.retiring", "topdown-retiring" },
	{ "perf_metrics.bad_speculation", "topdown-bad-spec" },
	{ "perf_metrics.frontend_bound", "topdown-fe-bound" },
	{ "perf_metrics.backend_bound", "topdown-be-bound" },
	{ "perf_metrics.heavy_operations", "topdown-heavy-ops" },
	{ "perf_metrics.branch_mispredicts", "topdown-br-mispredict" },
	{ "perf_metrics.fetch_latency", "topdown-fetch-lat" },
	{ "perf_metrics.memory_bound", "topdown-mem-bound" },
	{ 0 },
};

/* An event's name alone stands for its default unit mask. */
static const struct ppe_renaming since_skylake[] = {
	{ "baclears", "baclears.any" },
	{ "l2_lines_in", "l2_lines_in.all" },
	{ "l2_trans", "l2_trans.l2_wb" },
	{ "mem_inst_retired", "mem_inst_retired.any" },
	{ "ld_blocks_partial", "ld_blocks_partial.address_alias" },
	{ "ild_stall", "ild_stall.lcp" },
	{ "icache_16b", "icache_16b.ifdata_stall" },
	{ "mem_load_misc_retired", "mem_load_misc_retired.uc" },
	{ "arith", "arith.divider_active" },
	{ "uops_issued", "uops_issued.any" },
	{ "dsb2mite_switches", "dsb2mite_switches.penalty_cycles" },
	{ "load_hit_prefetch", "load_hit_prefetch.swpf" },
	{ "inst_decoded", "inst_decoded.decoders" },
	{ 0 },
};

static const struct ppe_renaming events_since_skylake[] = {
	{ "fp_arith", "fp_arith_inst_retired" },
	{ "sw_prefetch", "sw_prefetch_access" },
	{ "offcore_response_0", "ocr" },
	{ "offcore_response_1", "ocr" },
	{ 0 },
};

static const struct ppe_renaming skylake_and_ice_lake[] = {
	{ "frontend_retired.idq_1_bubble", "event=0xc6,umask=1,frontend=0x100106" },
	{ "frontend_retired.idq_2_bubbles", "event=0xc6,umask=1,frontend=0x200106" },
	{ "frontend_retired.idq_3_bubbles", "event=0xc6,umask=1,frontend=0x300106" },
	{ "frontend_retired.idq_4_bubbles", "event=0xc6,umask=1,frontend=0x400106" },
	{ "mem_trans_retired", "event=0xcd,umask=1" },
	{ "mem_trans_retired.load_latency", "event=0xcd,umask=1,ldlat=3" },
	{ 0 },
};

/* Those that are given as numbers are not in Intel's list. */
static const struct ppe_renaming skylake[] = {
	{ "br_inst_retired", "br_inst_retired.all_branches" },
	{ "br_misp_retired", "br_misp_retired.all_branches" },
	{ "br_misp_exec", "br_misp_exec.all_branches" },
	{ "cpu_clk_unhalted", "cpu_clk_unhalted.thread_p" },
	{ "fp_assist", "fp_assist.any" },
	{ "hle_retired", "hle_retired.start" },
	{ "idq_uops_not_delivered", "idq_uops_not_delivered.core" },
	{ "inst_retired", "inst_retired.any_p" },
	{ "l1d_pend_miss", "l1d_pend_miss.pending" },
	{ "l2_rqsts", "l2_rqsts.references" },
	{ "load_hit_pre", "load_hit_pre.sw_pf" },
	{ "other_assists", "other_assists.any" },
	{ "resource_stalls", "resource_stalls.any" },
	{ "rs_events", "rs_events.empty_cycles" },
	{ "rtm_retired", "rtm_retired.start" },
	{ "uops_executed", "uops_executed.thread" },
	{ "lsd", "lsd.uops" },
	{ "ept", "ept.walk_pending" },
	{ "hw_interrupts", "hw_interrupts.received" },
	{ "sq_misc", "sq_misc.split_lock" },
	{ "partial_rat_stalls", "partial_rat_stalls.scoreboard" },
	{ "offcore_requests_buffer", "offcore_requests_buffer.sq_full" },
	{ "br_misp_retired.near_return", "br_misp_retired.ret" },
	{ "cpu_clk_thread_unhalted.ref_p", "cpu_clk_unhalted.ref_xclk" },
	{ "cycle_activity.cycles_l2_pending", "cycle_activity.cycles_l2_miss" },
	{ "cycle_activity.cycles_ldm_pending", "cycle_activity.cycles_l3_miss" },
	{ "cycle_activity.cycles_l1d_pending", "cycle_activity.cycles_l1d_miss" },
	{ "idq.ms_uops_cycles", "idq.ms_cycles" },
	{ "idq.mite_uops_cycles", "idq.mite_cycles" },
	{ "idq.dsb_uops_cycles", "idq.dsb_cycles" },
	{ "idq.ms_dsb_uops_cycles", "idq.ms_dsb_cycles" },
	{ "inst_retired.all", "inst_retired.prec_dist" },
	{ "inst_retired.total_cycles", "inst_retired.total_cycles_ps" },
	{ "int_misc.recovery_stalls_count", "int_misc.clears_count" },
	{ "l2_lines_in.any", "l2_lines_in.all" },
	{ "resource_stalls.all", "resource_stalls.any" },
	{ "uops_issued.all", "uops_issued.any" },
	{ "arith.fpu_div_active", "arith.divider_active" },
	{ "mem_trans_retired.latency_above_threshold", "event=0xcd,umask=1,ldlat=3" },
	{ "idq.ms_dsb_uops", "event=0x79,umask=0x10" },
	{ "idq.ms_dsb_occur", "event=0x79,umask=0x10,cmask=1,edge=1" },
	{ "idq.all_mite_uops", "event=0x79,umask=0x3c" },
	{ "l1d_pend_miss.occurrences", "event=0x48,umask=0x1,cmask=1,edge=1" },
	{ "l1d_pend_miss.edge", "event=0x48,umask=0x1,cmask=1,edge=1" },
	{ "lock_cycles", "event=0x63,umask=0x2" },
	{ "lock_cycles.cache_lock_duration", "event=0x63,umask=0x2" },
	{ "misalign_mem_ref.loads", "event=0x5,umask=0x1" },
	{ "misalign_mem_ref.stores", "event=0x5,umask=0x2" },
	{ "move_elimination.int_eliminated", "event=0x58,umask=0x1" },
	{ "move_elimination.simd_eliminated", "event=0x58,umask=0x2" },
	{ "move_elimination.int_not_eliminated", "event=0x58,umask=0x4" },
	{ "move_elimination.simd_not_eliminated", "event=0x58,umask=0x8" },
	{ "resource_stalls.rs", "event=0xa2,umask=0x4" },
	{ "resource_stalls.rob", "event=0xa2,umask=0x10" },
	{ "uops_issued.flags_merge", "event=0xe,umask=0x10" },
	{ "uops_issued.single_mul", "event=0xe,umask=0x40" },
	{ "uops_issued.core_stall_cycles", "event=0xe,umask=0x1,cmask=1,any=1,inv=1" },
	{ "uops_retired", "event=0xc2,umask=0x1" },
	{ "uops_retired.all", "event=0xc2,umask=0x1" },
	{ "uops_retired.any", "event=0xc2,umask=0x1" },
	{ "uops_retired.core_stall_cycles", "event=0xc2,umask=0x1,cmask=1,any=1,inv=1" },
	{ "uops_retired.stall_occurrences", "event=0xc2,umask=0x1,cmask=1,edge=1,inv=1" },
	{ "uops_dispatched_port.port_0_core", "uops_dispatched_port.port_0,any=1" },
	{ "uops_dispatched_port.port_1_core", "uops_dispatched_port.port_1,any=1" },
	{ "uops_dispatched_port.port_2_core", "uops_dispatched_port.port_2,any=1" },
	{ "uops_dispatched_port.port_3_core", "uops_dispatched_port.port_3,any=1" },
	{ "uops_dispatched_port.port_4_core", "uops_dispatched_port.port_4,any=1" },
	{ "uops_dispatched_port.port_5_core", "uops_dispatched_port.port_5,any=1" },
	{ "uops_dispatched_port.port_6_core", "uops_dispatched_port.port_6,any=1" },
	{ "uops_dispatched_port.port_7_core", "uops_dispatched_port.port_7,any=1" },
	{ 0 },
};

static const struct ppe_renaming skylake_events[] = {
	{ "cpu_clk_thread_unhalted", "cpu_clk_unhalted" },
	{ "mem_load_uops_l3_hit_retired", "mem_load_l3_hit_retired" },
	{ "mem_load_uops_llc_hit_retired", "mem_load_l3_hit_retired" },
	{ "mem_load_uops_l3_miss_retired", "mem_load_l3_miss_retired" },
	{ "mem_load_uops_llc_miss_retired", "mem_load_l3_miss_retired" },
	{ "mem_load_uops_retired", "mem_load_retired" },
	{ "mem_uops_retired", "mem_inst_retired" },
	{ "uops_dispatched", "uops_dispatched_port" },
	{ 0 },
};

static const struct ppe_renaming skylake_masks[] = {
	{ "cond", "conditional" },
	{ "walk_duration", "walk_pending" },
	{ "aborted_tmr", "aborted_timer" },
	{ "hit_lfb", "fb_hit" },
	{ "useless_hwpref", "useless_hwpf" },
	{ "demand_rfo_miss", "rfo_miss" },
	{ "demand_rfo_hit", "rfo_hit" },
	{ "cycles_le_1_uops_deliv_core", "cycles_le_1_uop_deliv.core" },
	{ "cycles_le_2_uops_deliv_core", "cycles_le_2_uop_deliv.core" },
	{ "cycles_le_3_uops_deliv_core", "cycles_le_3_uop_deliv.core" },
	{ "thread_cycles_ge_1", "cycles_ge_1_uop_exec" },
	{ "thread_cycles_ge_2", "cycles_ge_2_uops_exec" },
	{ "thread_cycles_ge_3", "cycles_ge_3_uops_exec" },
	{ "thread_cycles_ge_4", "cycles_ge_4_uops_exec" },
	{ "abort_hle_elision_buffer_full", "hle_elision_buffer_full" },
	{ "all_data_rd_cycles", "cycles_with_data_rd" },
	{ "demand_code_rd_cycles", "cycles_with_demand_code_rd" },
	{ "demand_data_rd_cycles", "cycles_with_demand_data_rd" },
	{ "demand_rfo_cycles", "cycles_with_demand_rfo" },
	{ 0 },
};

static const struct ppe_renaming skylake_differences[] = {
	{ "uops_retired.stall_cycles", "config 0x18001c2" },
	{ "uops_retired.total_cycles", "config 0xa8001c2" },
	{ 0 },
};

static const struct ppe_renaming ice_lake[] = {
	{ "offcore_requests", "offcore_requests.all_requests" },
	{ "uops_decoded", "uops_decoded.dec0" },
	{ "mem_load_l3_miss_retired.local_dram", "event=0xd3,umask=0x1" },
	{ "offcore_requests.demand_code_rd", "event=0xb0,umask=0x2" },
	{ "exe_activity.exe_bound_0_ports", "event=0xa6,umask=0x80" },
	{ "offcore_requests_outstanding.demand_code_rd", "event=0x60,umask=0x2" },
	{ "offcore_requests_outstanding.cycles_with_demand_code_rd",
	  "event=0x60,umask=0x2,cmask=1" },
	{ "offcore_requests_outstanding.l3_miss_demand_data_rd", "event=0x60,umask=0x10" },
	{ "offcore_requests_outstanding.l3_miss_demand_data_rd_ge_6",
	  "event=0x60,umask=0x10,cmask=6" },
	{ 0 },
};

static const struct ppe_renaming ice_lake_events[] = {
	{ "uops_dispatched_port", "uops_dispatched" },
	{ "load_hit_pre", "load_hit_prefetch" },
	{ 0 },
};

static const struct ppe_renaming ice_lake_differences[] = {
	{ "topdown.backend_bound_slots", "config 0x200" },
	{ "inst_retired.any", "config 0x100" },
	{ "mem_load_misc_retired.uc", "config 0x4c4" },
	{ "mem_load_misc_retired", "config 0x4c4" },
	{ 0 },
};

static const struct ppe_renaming sapphire_rapids[] = {
	{ "mem_uop_retired", "mem_uop_retired.any" },
	{ "misc2_retired", "misc2_retired.lfence" },
	{ "misc_retired", "misc_retired.lbr_inserts" },
	{ "sq_misc", "sq_misc.bus_lock" },
	{ "exe", "exe.amx_busy" },
	{ "icache_tag", "icache_tag.stalls" },
	{ "icache_data", "icache_data.stalls" },
	{ "uops_decoded", "uops_decoded.dec0_uops" },
	{ "mem_store_retired", "mem_store_retired.l2_hit" },
	{ "mem_load_completed", "mem_load_completed.l1_miss_any" },
	{ "longest_lat_cache", "longest_lat_cache.miss" },
	{ "xq", "xq.full_cycles" },
	{ "inst_retired", "inst_retired.any" },
	{ "mem_trans_retired.load_latency", "event=0xcd,umask=1,ldlat=3" },
	{ "amx_ops_retired.bf16", "event=0xce,umask=0x2" },
	{ "amx_ops_retired.int8", "event=0xce,umask=0x1" },
	{ "inst_retired.stall_cycles", "event=0xc0,umask=0x1,cmask=1,inv=1" },
	{ 0 },
};

static const struct ppe_renaming sapphire_rapids_differences[] = {
	{ "mem_trans_retired.store_sample", "config 0x3cd" },
	{ "uops_retired.ms", "config 0x8c2" },
	{ "exe", "config 0x2b7 with config1 0x2" },
	{ "exe.amx_busy", "config 0x2b7 with config1 0x2" },
	{ "arith.idiv_active", "config 0x8b0" },
	{ "arith.int_divider_active", "config 0x8b0" },
	{ "int_misc.unknown_branch_cycles", "config 0x7ad" },
	{ "topdown.backend_bound_slots", "config 0x200" },
	{ "topdown.bad_spec_slots", "config 0x400" },
	{ "topdown.br_mispredict_slots", "config 0x800" },
	{ "topdown.memory_bound_slots", "config 0x1000" },
	{ "cpu_clk_unhalted.thread", "config 0x200" },
	{ "inst_retired", "config 0x1c0" },
	{ "inst_retired.any", "config 0x1c0" },
	{ 0 },
};

static const struct ppe_renaming haswell_differences[] = {
	{ "l2_rqsts.demand_data_rd_hit", "config 0x4124" },
	{ "l2_rqsts.rfo_hit", "config 0x4224" },
	{ "l2_rqsts.code_rd_hit", "config 0x4424" },
	{ "l2_rqsts.l2_pf_miss", "config 0x3824" },
	{ "l2_rqsts.l2_pf_hit", "config 0xd824" },
	{ "uops_retired.total_cycles", "config 0xa8001c2" },
	{ 0 },
};

static const struct ppe_renaming ivy_bridge_differences[] = {
	{ "move_elimination.int_not_eliminated", "config 0x158" },
	{ "move_elimination.int_eliminated", "config 0x458" },
	{ 0 },
};

static const struct ppe_renaming ivy_town_differences[] = {
	{ "mem_load_uops_llc_miss_retired.local_dram", "config 0x1d3" },
	{ 0 },
};

static const struct ppe_renaming sandy_bridge_differences[] = {
	{ "br_inst_retired.all_branches", "config 0x4c4" },
	{ "br_misp_retired.all_branches", "config 0x4c5" },
	{ "branch_instructions_retired", "config 0x4c4" },
	{ "mispredicted_branch_retired", "config 0x4c5" },
	{ "last_level_cache_misses", "config 0x12e" },
	{ "last_level_cache_references", "config 0x22e" },
	{ 0 },
};

static const struct ppe_renaming westmere_differences[] = {
	{ "br_misp_retired.all_branches", "config 0xc5" },
	{ "inst_retired.any_p", "config 0x1c0" },
	{ "inst_retired.any", "config 0x1c0" },
	{ "br_inst_retired.all_branches", "config 0xc4" },
	{ 0 },
};

static const struct ppe_renaming nehalem_differences[] = {
	{ "br_inst_retired.all_branches", "config 0xc4" },
	{ "macro_insts.fusions_decoded", "config 0x1d0" },
	{ 0 },
};

static const struct ppe_renaming silvermont_differences[] = {
	{ "cpu_clk_unhalted.ref", "config 0x13c" },
	{ 0 },
};

static const struct ppe_renaming goldmont_differences[] = {
	{ "cpu_clk_unhalted.core", "config 0x200" },
	{ "cpu_clk_unhalted.core_p", "config 0" },
	{ "cpu_clk_unhalted.ref", "config 0x100" },
	{ 0 },
};

static const struct ppe_renaming tremont_differences[] = {
	{ "ocr.demand_rfo_l3_miss", "config 0x1b7 with config1 0x3f04000002" },
	{ "ocr.demand_data_rd_l3_miss", "config 0x1b7 with config1 0x3f04000001" },
	{ "cpu_clk_unhalted.ref", "config 0x13c" },
	{ 0 },
};

static const struct ppe_renaming knights_landing_differences[] = {
	{ "page_walks.d_side_walks", "config 0x1040105" },
	{ "page_walks.i_side_walks", "config 0x1040205" },
	{ "page_walks.walks", "config 0x1040305" },
	{ 0 },
};

static const struct ppe_renaming goldmont_and_tremont[] = {
	{ "itlb", "event=0x81,umask=4" },
	{ 0 },
};

const struct ppe_dialect ppe_intel_dialects[] = {
	{ .cpus = "intel", .names = architectural },
	{ "skl clx", skylake, skylake_events, skylake_masks, skylake_differences },
	{ "icl icx", ice_lake, ice_lake_events, NULL, ice_lake_differences },
	{ "spr", sapphire_rapids, NULL, NULL, sapphire_rapids_differences },
	{ .cpus = "hsw hsw_ep bdw bdw_ep", .differences = haswell_differences },
	{ .cpus = "ivb ivb_ep", .differences = ivy_bridge_differences },
	{ .cpus = "ivb_ep", .differences = ivy_town_differences },
	{ .cpus = "snb snb_ep", .differences = sandy_bridge_differences },
	{ .cpus = "wsm wsm_dp", .differences = westmere_differences },
	{ .cpus = "nhm nhm_ex", .differences = nehalem_differences },
	{ .cpus = "slm", .differences = silvermont_differences },
	{ .cpus = "glm", .differences = goldmont_differences },
	{ .cpus = "tmt", .differences = tremont_differences },
	{ .cpus = "glm tmt", .names = goldmont_and_tremont },
	{ .cpus = "knl knm", .differences = knights_landing_differences },
	{ .cpus = "skl clx icl icx", .names = skylake_and_ice_lake },
	{ .cpus = "skl clx icl icx spr gnr adl_glc",
	  .names = since_skylake,
	  .events = events_since_skylake },
	{ 0 },
};

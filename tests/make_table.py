"""Write a small tree of made-up vendor JSON, so that no test depends on a kernel's release."""

import json
import sys
from pathlib import Path


def event(name, code, **keys):
    about = {"BriefDescription": f"Made-up {name.lower()}"}
    return {"EventName": name, "EventCode": code} | about | keys


def intel_core(counters, **unit):
    low = [
        event(f"LOW.N{n}", "0xd1", UMask=hex(1 << n), Counter="0,1,2,3", **unit) for n in range(6)
    ]
    return [
        *low,
        event("ANY.ONE", "0xc4", Counter=counters, SampleAfterValue="400009", **unit),
        event("INST_RETIRED.ANY", "0", UMask="0x1", Counter="Fixed counter 0", **unit),
        event("STALL.CYCLES", "0x0e", UMask="1", CounterMask="1", Invert="1", **unit),
        event("FAR.HIT", "0xB7, 0xBB", UMask="1", MSRIndex="0x1a6,0x1a7", MSRValue="0x11", **unit),
        event("OLD.NAME", "0xc5", Deprecated="1", **unit),
        event("TOO.WIDE", "0x1ff", **unit),
        event("BOTH.THREADS", "0x3c", AnyThread="1", **unit),
    ]


def metric(name, formula, groups="", **keys):
    about = {"BriefDescription": f"Made-up {name}"}
    return {"MetricName": name, "MetricExpr": formula, "MetricGroup": groups} | about | keys


def share(name, formula, groups, threshold):
    return metric(name, formula, groups, ScaleUnit="100%", MetricThreshold=threshold)


ICE_METRICS = [
    metric("Made_Up_Rate", "ANY.ONE / cpu@cycles@", "Summary;Pipeline", PublicDescription="More"),
    share("td_front", r"topdown\-fe\-bound / td_slots", "TopdownL1", "td_front > 0.15"),
    share("td_rest", "1 - td_front + 0 * FAR.HIT", "TopdownL1", "td_rest > 0.7 | td_deep > 0.1"),
    share("td_deep", "LOW.N0 / td_slots", "TopdownL2;td_rest_group", "td_deep > 0.1 & td_rest > 0"),
    share("td_deeper", "td_deep * LOW.N1 / LOW.N2", "TopdownL3;td_deep_group", "NO.SUCH > 1"),
    metric("td_slots", "slots"),
    metric("too_wide", "LOW.N0 + LOW.N1 + LOW.N2 + LOW.N3 + LOW.N4", "Pipeline"),
    metric("kept_apart", "LOW.N0 / ANY.ONE", "Pipeline", MetricConstraint="NO_GROUP_EVENTS"),
    metric("by_threads", "LOW.N0 if #SMT_on else NO.SUCH", "Pipeline"),
    metric("by_sockets", "LOW.N0 if #num_dies > 9 else LOW.N1", "Odd"),
    metric("by_memory", "LOW.N0 if #has_pmem else LOW.N1", "Odd"),
    metric("hertz", "#system_tsc_freq * ANY.ONE", "Odd", ScaleUnit="1e-9GHz"),
    metric("lost", "NO.SUCH / ANY.ONE", "Odd;Lost"),
    metric("lost_too", "lost + 1", "Odd;Lost"),
    metric("refused", r"stalled\-cycles\-backend / ANY.ONE", "Odd"),
]
HYBRID_METRICS = [
    metric("busy", "cpu_core@ANY.ONE@ / cpu_core@LOW.N0@", "Both", Unit="cpu_core"),
    metric("busy", "cpu_atom@ANY.ONE@ * 2", "Both", Unit="cpu_atom"),
    metric("any_core", "ANY.ONE / cycles", "Both"),
    metric("big_alone", "LOW.N0 / cycles", "Both"),
    metric("big_by_name", "cpu_core@ANY.ONE@ / cycles", "Both"),
    metric("no_core", "msr@tsc@ / duration_time", "Both"),
]
# These have the vendors' names and codes, which driver/quantities.def and the drivers go by.
REAL_INTEL_NAMES = [
    event("LONGEST_LAT_CACHE.MISS", "0x2e", UMask="0x41", Errata="XY1, XY2"),
    event("L2_RQSTS.MISS", "0x24", UMask="0x3f"),
    event("L2_RQSTS.RFO_MISS", "0x24", UMask="0x22"),
    event("L2_RQSTS.SWPF_MISS", "0x24", UMask="0x28"),
    event("DTLB_LOAD_MISSES.WALK_COMPLETED", "0x12", UMask="0xe"),
    event("DTLB_LOAD_MISSES.WALK_COMPLETED_4K", "0x12", UMask="0x2"),
    event("DTLB_LOAD_MISSES.WALK_COMPLETED_1G", "0x12", UMask="0x8"),
    event("BACLEARS.ANY", "0x60", UMask="0x1", PublicDescription="Follows a mispredicted branch"),
]
REAL_ZEN_NAMES = [
    event("L2_CACHE_REQ_STAT.IC_DC_MISS_IN_L2", "0x64", UMask="0x9"),
    event("L3_LOOKUP_STATE.L3_MISS", "0x4", UMask="0x1", Unit="L3PMC"),
]
EIGHT = "0,1,2,3,4,5,6,7"
TREE = {
    "x86/mapfile.csv": "Family-model,Version,Filename,EventType\n"
    "GenuineIntel-6-(7[DE]|FE),v1,ice,core\nGenuineIntel-6-55-[5-9A-F],v1,cascade,core\n"
    "GenuineIntel-6-55-[0-4],v1,sky,core\nGenuineIntel-6-(97|C5),v1,hybrid,core\n"
    "GenuineIntel-6-A[DE],v1,graniterapids,core\nGenuineIntel-6-8F,v1,sapphire,core\n"
    "AuthenticAMD-25-[[:xdigit:]]+,v1,zen,core\n",
    "x86/ice/core.json": intel_core(EIGHT),
    "x86/ice/memory.json": [
        event("MEM_LOAD_RETIRED.L3_MISS", "0xd2", Counter="0,1,2,3", PublicDescription="At length")
    ],
    "x86/ice/metrics.json": ICE_METRICS,
    "x86/ice/metricgroups.json": {"Pipeline": "About the pipeline"},
    "x86/hybrid/metrics.json": HYBRID_METRICS,
    "x86/cascade/metrics.json": [
        metric("bytes", "UNC.BYTES * 64 / duration_time", "Memory", Unit="iMC"),
        metric("each_box", "UNC.LOOKUP / source_count(UNC.LOOKUP)", "Memory"),
        metric("each_count", "UNC.LOOKUP / aggr_nr(UNC.LOOKUP)", "Memory"),
        metric("absent", "UNC.ABSENT", "Memory", Unit="M3UPI"),
    ],
    "common/common/metrics.json": [metric("insn_per_cycle", r"instructions / cpu\-cycles")],
    "x86/graniterapids/core.json": [event("GRANITE.ONLY", "0x12")],
    "x86/sapphire/core.json": [
        event("SAPPHIRE.ONLY", "0x13"),
        event("TOPDOWN.SLOTS_P", "0xa4"),
        *REAL_INTEL_NAMES,
    ],
    "x86/sapphire/metrics.json": [
        metric("by_slots", "SAPPHIRE.ONLY / slots"),
        metric("tma_retiring", r"topdown\-retiring / slots", "TopdownL1", ScaleUnit="100%"),
    ],
    "x86/cascade/core.json": intel_core("0,1,2,3"),
    "x86/cascade/uncore.json": [
        event("UNC.LOOKUP", "0x34", Unit="CHA", Filter="config1=0x3", PerPkg="1", Counter="0,1"),
        event("UNC.BYTES", "0x4", Unit="iMC", ScaleUnit="64Bytes"),
        event("UNC.ABSENT", "0x1", Unit="M3UPI"),
    ],
    "x86/sky/core.json": [event("SKY.ONLY", "0x11")],
    "x86/hybrid/core.json": [
        *intel_core(EIGHT, Unit="cpu_core"),
        event("ANY.ONE", "0xc5", Unit="cpu_atom"),
        event("ANY.ONE", "0xc6", Unit="cpu_lowpower"),
    ],
    "x86/zen/core.json": [event("ZEN.WIDE", "0x28f"), event("L3.ALL", "4", Unit="L3PMC")],
    "x86/zen/cache.json": REAL_ZEN_NAMES,
    "x86/zen/metrics.json": [metric("retiring", "ZEN.WIDE / cycles", "PipelineL1")],
    "x86/zen/fabric.json": [event("FABRIC.READS", "0x5f", UMask="0x7fe", Unit="DFPMC")],
    "arm64/mapfile.csv": "# comment\n0x410fd030,v1,arm/little,core\n0x410fd080,v1,arm/big,core\n"
    "0x610f0220,v1,apple/m1,core\n0x610f0230,v1,apple/m1,core\n",
    "arm64/apple/m1/core.json": [
        event("INST_BRANCH", "0x8d"),
        event("BRANCH_MISPRED_NONSPEC", "0xcb"),
    ],
    "arm64/standard.json": [event("STANDARD", "0x40")],
    "arm64/arm/little/core.json": [{"ArchStdEvent": "standard"}, event("LITTLE_ONLY", "0xc0")],
    "arm64/arm/big/core.json": [
        {"ArchStdEvent": "STANDARD"},
        event("L2D_CACHE_REFILL", "0x17", PublicDescription="At length"),
        event("L1D_CACHE", "0x99"),
    ],
    "arm64/arm/mesh/sys/mesh.json": [
        {"EventName": name, "EventidCode": "7", "NodeType": "5", "Unit": "arm_cmn", "Compat": ids}
        for name, ids in (("MESH_HIT", "(434|436).*"), ("MESH_OTHER", "999"))
    ],
    "arm64/arm/mesh/sys/metrics.json": [
        metric(name, "MESH_HIT * 2", Unit="arm_cmn", Compat=ids)
        for name, ids in (("mesh_rate", "(434|436).*"), ("other_rate", "999"))
    ],
    "arm64/arm/big/metrics.json": [metric("wide", "STANDARD / #slots")],
    "arm64/hisi/soc/sys/l3.json": [
        {"EventName": "L3_READ", "ConfigCode": "9", "Unit": "hisi_sccl,l3c", "Compat": "0x30"}
    ],
    "powerpc/mapfile.csv": "0x0080[[:xdigit:]]{4},1,ten,core\n0x00ffffff,1,compat,core\n",
    "powerpc/ten/core.json": [event("PM_MADE_UP", "0x1001e")],
    "powerpc/ten/metrics.json": [
        metric("per_core", r"hv_24x7@HPM_CCYC\,domain\=2\,core\=?@", AggregationMode="PerCore"),
        metric("apart", "r1 / r2", MetricConstraint="NO_GROUP_EVENTS"),
    ],
    "powerpc/compat/core.json": [event("PM_MADE_UP", "0x1e")],
    "s390/mapfile.csv": "^IBM.393[12].*3\\.7.[[:xdigit:]]+$,3,z,core\n",
    "s390/z/core.json": [event("Z_CYCLES", "32", Unit="CPU-M-CF")],
    "riscv/mapfile.csv": "0x489-0x8000000000000007-0x[[:xdigit:]]+,v1,maker/core,core\n",
    "riscv/maker/core/core.json": [event("RV_LOADS", "0x200")],
}


def write_tree(root, tree):
    for name, content in tree.items():
        path = Path(root) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))


if __name__ == "__main__":
    write_tree(sys.argv[1], TREE)

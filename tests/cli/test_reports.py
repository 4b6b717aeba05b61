"""Inputs that people have arrived with, and the right answer to each."""

import re

from support import (
    ROOT,
    TestCase,
    ask,
    canonical,
    codes,
    configs,
    decode,
    fixed,
    fixture,
    groups,
    run,
    with_code,
    words_of,
)

REPORTS = ROOT / "tests/fixtures/reports"
PASTE_COMMAND = "grep -H ^ /sys/bus/event_source/devices/"


def known(answer):
    return [event.get("known_as") for event in answer["events"]]


def errnos(answer):
    return [event.get("errno") for event in answer["events"]]


class Reports(TestCase):
    def renumbered(self, machine, **numbers):
        """The fixture, with the PMU numbers that the report's machine had."""
        text = run(command="capture", machine=machine).stdout
        for pmu, number in numbers.items():
            old = re.search(rf"/{pmu}/type:(\d+)", text)[1]
            text = text.replace(f"/type:{number}\n", f"/type:{old}\n")
            text = text.replace(f"/{pmu}/type:{old}\n", f"/{pmu}/type:{number}\n")
        return str(self.write(text, "machine.txt"))


class Logs(Reports):
    def test_evlist_leaves_out_a_type_or_config_of_zero(self):
        answer = decode(REPORTS / "evlist-two-events.txt", "icelake")
        self.assertEqual(known(answer), ["cycles", "instructions", "page-faults"])

    def test_evlist_of_perf_6_1(self):
        answer = decode(REPORTS / "evlist-6.1.txt", "icelake")
        self.assertEqual(groups(answer), [["cycles:u"], ["instructions:k"], ["branches"]])
        self.assertEqual(
            canonical(answer), "cpu/hw:cycles/uH,cpu/hw:instructions/k,cpu/hw:branches/H"
        )

    def test_config_in_a_name_is_no_field(self):
        answer = decode(REPORTS / "evlist-7.3-config.txt", "icelake")
        self.assertEqual(canonical(answer), "task-clock,context-switches:u")

    def test_type_in_a_name_is_no_field(self):
        answer = decode(
            REPORTS / "evlist-unknown-type.txt", self.renumbered("rk3399", armv8_cortex_a53=8)
        )
        self.assertEqual(canonical(answer), "armv8_cortex_a53/cpu_cycles/")

    def test_strace_of_threads(self):
        answer = decode(REPORTS / "strace-threads.txt", "icelake")
        self.assertEqual([e["call"]["answer"] for e in answer["events"]], ["opened"] * 13)
        self.assertEqual(known(answer)[:3], ["page-faults", "task-clock", "cpu-clock"])

    def test_strace_without_v(self):
        answer = decode(REPORTS / "strace-short.txt", "icelake")
        warning = with_code(answer, "attr-incomplete")
        self.assertEqual(warning["severity"], "warning")
        self.assertRegex(warning["message"], "strace left fields out.* -v")
        self.assertEqual(canonical(answer), "cpu/event=0xb7,umask=1/,cpu/event=0xcd,umask=1/")
        self.assertIn("config1", answer["events"][1]["unknown"])
        self.assertNotIn("exclude_kernel", answer["events"][1]["unknown"])

    def test_strace_with_only_a_pointer(self):
        answer = decode(REPORTS / "strace-pointer.txt", "icelake")
        self.assertEqual((answer["ok"], answer["events"]), (False, []))
        self.assertRegex(
            words_of(with_code(answer, "no-attr")), "no attr in this text.*strace -f -v"
        )

    def test_msr_refuses_exclude_bits(self):
        answer = decode(REPORTS / "strace-einval.txt", self.renumbered("icelake", msr=9))
        cause = with_code(answer, "exclude-refused")
        self.assertEqual((cause["errno"], errnos(answer)), ("EINVAL", ["EINVAL"]))
        self.assertRegex(cause["message"], "^msr .* exclude_kernel and exclude_hv")
        self.assertIn("exclude_kernel=0, exclude_hv=0, ...}", fixed(answer, cause)[0])

    def test_exclude_guest_is_not_invented(self):
        machine = self.renumbered("apple-m1", apple_icestorm_pmu=8)
        answer = decode(REPORTS / "vv-no-exclude-guest.txt", machine)
        cause = with_code(answer, "exclude-refused")
        self.assertEqual(
            answer["events"][0]["attr"],
            {"type": 0, "config": "0x800000001", "size": 136, "disabled": 1},
        )
        self.assertEqual(cause["errno"], "EOPNOTSUPP")
        self.assertIn("exclude_guest is not set", cause["message"])
        after = decode(fixed(answer, cause)[0], machine)
        self.assertEqual(
            (after["events"][0]["attr"]["exclude_guest"], codes(after)), (1, ["unexplained"])
        )

    def test_a_block_that_another_interrupts(self):
        answer = decode(REPORTS / "vv-interleaved.txt", "alderlake")
        self.assertEqual(configs(answer), [0x400000000, 0xC4])
        self.assertEqual([e["call"]["pid"] for e in answer["events"]], [0, -1])

    def test_the_logs_pmu_numbers_win(self):
        answer = decode(REPORTS / "header-mappings.txt", self.renumbered("alderlake", msr=6))
        self.assertEqual((answer["events"][0]["pmu"], configs(answer)), ("intel_pt", [0x2001]))

    def test_numbers_get_no_defaults(self):
        machine = self.renumbered("icelake", intel_pt=8)
        for answer in (decode("8:0x1", machine), ask("8:0x1", machine=machine)):
            self.assertEqual((answer["events"][0]["pmu"], configs(answer)), ("intel_pt", [1]))
            self.assertEqual(configs(ask(canonical(answer), machine=machine)), [1])

    def test_numbers_get_the_warnings_of_resolving(self):
        machine = self.renumbered("alderlake", uprobe=7)
        for text, code in (("0:0x700000000", "kernel-has-no-pmu"), ("0:0", "one-core-type")):
            self.assertEqual(codes(decode(text, machine)), [code])
            self.assertEqual(
                ask("decode", text, machine=machine)["diagnostics"],
                ask(text, machine=machine)["diagnostics"],
            )

    def test_a_value_too_wide_for_its_field(self):
        answer = decode("type=4, config=0x3c, precise_ip=4", "icelake")
        self.assertEqual((answer["ok"], with_code(answer, "bad-attr")["start"]), (False, 32))


class Machines(TestCase):
    def ask(self, report, *args):
        return ask(*args, machine=str(REPORTS / f"{report}.txt"))

    def test_a_partial_paste_is_no_machine_without_a_pmu(self):
        for report in ("paste-formats-only", "paste-type-only"):
            answer = self.ask(report, "cycles")
            self.assertRegex(words_of(with_code(answer, "partial-machine")), "incomplete.*grep -H")
            self.assertEqual(errnos(answer), [None])
            self.assertNotIn("no core PMU", str(answer))
            printed = run("cycles", machine=str(REPORTS / f"{report}.txt")).stderr
            self.assertIn(f"\n{PASTE_COMMAND}", printed)

    def test_cat_and_tail(self):
        event = self.ask("paste-cat", "armv8_pmuv3_0/r11/")["events"][0]
        self.assertEqual((event["attr"]["type"], event["cpus"]), (8, "0-3"))
        self.assertEqual(configs(self.ask("paste-tail", "cpu/event=0x3c/")), [0x3C])

    def test_a_paste_of_fewer_files_gives_the_command_for_all(self):
        """test_pastes.py holds that command to what capture gives."""
        answer = self.ask("paste-as-documented", "any.one")
        self.assertIn(PASTE_COMMAND, words_of(answer["diagnostics"][0]))

    def test_an_arm_board_without_a_pmu(self):
        warning = with_code(self.ask("arm-board-no-pmu", "cycles"), "kernel-has-no-pmu")
        self.assertRegex(warning["help"], "device tree.*CONFIG_ARM_PMU.*hypervisor")

    def test_risc_v_without_sscofpmf(self):
        self.assertEqual(
            codes(self.ask("riscv-no-sscofpmf", "--record", "cycles")), ["sampling-refused"]
        )
        self.assertEqual(codes(self.ask("riscv-no-sscofpmf", "cycles")), [])

    def test_s390(self):
        answer = self.ask("s390", "{cpum_sf/SF_CYCLES_BASIC/,cpum_cf/INSTRUCTIONS/}:S")
        self.assertEqual((len(groups(answer)), codes(answer)), (1, []))
        raw = self.ask("s390", "rb0000,4:0xb0000,r1")
        self.assertEqual([event["pmu"] for event in raw["events"]], ["cpum_sf"] * 3)
        self.assertEqual(errnos(raw), [None, None, "ENOENT"])

    def test_power(self):
        self.assertEqual(len(groups(self.ask("power", "{cycles,vpa_pmu/l1_to_l2_lat/}"))), 1)
        self.assertEqual(errnos(self.ask("power", "hv_24x7/X/u")), ["EINVAL"])

    def test_amdgpu_has_no_task_context(self):
        event = "amdgpu_0/xgmi_link0_data_outbound/"
        self.assertEqual(groups(self.ask("amdgpu", f"{{{event},cs}}")), [[event], ["cs"]])
        self.assertEqual(errnos(self.ask("amdgpu", "perf", "stat", "-p1", "-e", event)), ["EINVAL"])

    def test_suffixes_of_two_levels(self):
        answer = self.ask("hisi", "hisi_sccl3_ddrc/flux_rd/,hisi_ptt/filter=1/")
        self.assertEqual(
            [event["pmu"] for event in answer["events"]],
            ["hisi_sccl3_ddrc0_1", "hisi_sccl3_ddrc0_2", "hisi_ptt0_2"],
        )

    def test_no_control_character_comes_out(self):
        for args in (["--emit", "evx"], ["evx"], ["lint"], ["decode", "70:1"], ["list", "-v"]):
            done = run(*args, machine=str(REPORTS / "emit-escape.txt"))
            self.assertTrue(done.stdout + done.stderr)
            self.assertNotRegex(done.stdout + done.stderr, "[\x00-\x09\x0b-\x1f]")


class Strings(TestCase):
    def assert_fix(self, machine, text, code, expected):
        answer = ask(text, machine=machine)
        self.assertEqual(fixed(answer, with_code(answer, code))[:1], [expected])

    def test_groups_ended_by_semicolons(self):
        answer = ask("--from", REPORTS / "semicolon-groups.txt", machine="icelake")
        self.assertEqual(
            groups(answer), [["cycles", "instructions"], ["branches", "branch-misses"]]
        )

    def test_amd_raw_codes(self):
        self.assert_fix("amd-zen4", "r1c7", "raw-lookalike", "cpu/event=0x1c7/")
        self.assert_fix("amd-zen4", "r1c7:u", "raw-lookalike", "cpu/event=0x1c7/u")
        self.assert_fix("amd-zen4", "r700FE5F", "raw-lookalike", "amd_df/fabric.reads/")
        self.assertEqual(codes(ask("rc0,r20000008f,rff45", machine="amd-zen4")), [])

    def test_a_word_taken_as_a_raw_code(self):
        answer = ask("uncore_imc_free_running/read/", machine="sapphirerapids-2s")
        self.assertIn("raw code 0xead", with_code(answer, "misleading-name")["message"])
        self.assertEqual(codes(ask("cpu/r0xead/,cpu/rcfc/,rffff", machine="icelake")), [])

    def test_the_module_to_load(self):
        for text, words in (
            ("power/energy-pkg/", "module rapl"),
            ("amd_df/event=1/", "module amd-uncore"),
            ("arm_spe//", "CONFIG_ARM_SPE_PMU.*kpti=off"),
        ):
            self.assertRegex(
                with_code(ask(text, machine="vm-no-pmu"), "unknown-pmu")["help"], words
            )

    def test_an_event_that_the_core_has(self):
        self.assert_fix("rk3399", "branches", "generic-unmapped", "br_pred")
        self.assert_fix(
            "rk3399",
            "armv8_cortex_a72/hw:branches/",
            "generic-unmapped",
            "armv8_cortex_a72/br_pred/",
        )

    def test_neoverse(self):
        self.assert_fix(
            "neoverse-n1-server", "cs_etm/timestamp/", "missing-value", "cs_etm/timestamp=1/"
        )
        warning = with_code(
            ask("cpu_cycles/threshold=2/", machine="neoverse-n1-server"), "config-refused"
        )
        self.assertEqual(warning["errno"], "EINVAL")
        self.assertIn("caps/threshold_max", warning["message"])

    def test_a_length_and_a_comma(self):
        self.assert_fix("icelake", "mem:0x1000/1:x", "breakpoint-refused", "mem:0x1000/8:x")
        self.assert_fix("icelake", "cpu/umask=1:event=0xd3/", "syntax", "cpu/umask=1,event=0xd3/")

    def test_this_machines_name(self):
        for text, name in (
            ("INST_RETIRED", "inst_retired.any"),
            ("mem_load_uops_retired.l3_miss", "mem_load_retired.l3_miss"),
            ("raw-cpu-cycles", "cpu-cycles"),
            ("RAPL_ENERGY_PKG", "power/energy-pkg/"),
        ):
            self.assert_fix("icelake", text, "unknown-event", name)

    def test_deferred_call_graphs(self):
        text = "cycles/call-graph='fp,defer'/"
        self.assertEqual(codes(ask(text, machine="icelake")), [])
        newer = self.write(
            re.sub(r"osrelease:.*", "osrelease:7.3.0", fixture("icelake").read_text())
        )
        for machine, errno in (("icelake", "EINVAL"), (str(newer), None)):
            answer = ask("--record", text, machine=machine)
            self.assertEqual(
                (answer["events"][0]["attr"]["defer_callchain"], errnos(answer)), (1, [errno])
            )
        self.assertFalse(ask("cycles/call-graph='dwarf,defer'/", machine="icelake")["ok"])

    def test_cputype(self):
        answer = ask("--cputype", "atom", "cycles", machine="alderlake")
        self.assertEqual([event["pmu"] for event in answer["events"]], ["cpu_atom"])
        answer = ask("--cputype", "nosuch", "cs", machine="alderlake")
        self.assertEqual(with_code(answer, "unknown-filter")["severity"], "warning")

    def test_spellings_of_a_cpu(self):
        for cpuid, event in (
            ("GenuineIntel,6,85,4", "sky.only"),
            ("GenuineIntel-6-8f-8", "sapphire.only"),
            ("graniterapids", "granite.only"),
            ("sky", "sky.only"),
        ):
            self.assertTrue(ask("--cpuid", cpuid, event, machine="cascadelake-2s")["ok"], cpuid)
        self.assertIn("no CPU's identity", run("--cpuid=granite", "cs", machine="icelake").stderr)

"""The check of a command for a stock perf. `make test-stock-perfs` compares it with real ones."""

import os
import re
import shlex
import subprocess

from support import (
    ROOT,
    TestCase,
    ask,
    assumed,
    codes,
    configs,
    fixed,
    groups,
    hardware_rows,
    run,
    with_code,
    words_of,
)

VERSIONS = ["5.10", "6.1", "6.12", "7.3"]
NO_PMU = "/sys/devices/software/type:1\n/sys/devices/system/cpu/online:0-1\n"


def check(line, version="7.3", machine="@alderlake", *options):
    return ask(*options, f"--perf-version={version}", f"perf {line}", machine=machine)


def attrs(answer, field):
    return [event["attr"].get(field, 0) for event in answer["events"]]


class Reading(TestCase):
    def test_a_generic_name_between_slashes(self):
        for version in VERSIONS[1:]:
            answer = check("stat -e cpu_core/cycles/ true", version)
            self.assertEqual((answer["ok"], codes(answer), configs(answer)), (True, [], [4 << 32]))
        self.assertFalse(check("stat -e cpu/branches/ true", "6.1", "@zen4")["ok"])

    def test_hw_is_a_syntax_error(self):
        for version in VERSIONS[1:]:
            answer = check("stat -e cpu_core/hw:cycles/ true", version)
            self.assertEqual((answer["ok"], codes(answer)), (False, ["perf-stops"]))
            self.assertEqual(answer["command"], "perf stat -e cpu_core/cycles/ true")

    def test_terms_are_ored(self):
        answer = check("record -e cpu_core/mem-loads,ldlat=30/P true", "6.12", "@alderlake")
        self.assertEqual(
            attrs(check("stat -e cpu_core/mem-loads,ldlat=30/ true"), "config1"), ["0x1f"]
        )
        (better,) = fixed(answer, with_code(answer, "perf-differs"))
        again = check(f"record -e {better} true", "6.12")
        self.assertEqual(attrs(again, "config1"), ["0x1e"])
        self.assertNotIn("perf-differs", codes(again))

    def test_the_apple_regression(self):
        line = "stat -e apple_icestorm_pmu/cycles/ true"
        for version in ("6.1", "6.7", "6.12"):
            self.assertEqual(configs(check(line, version, "@apple-m1")), [2], version)
        answer = check(line, "6.5", "@apple-m1")
        self.assertIn(
            "takes this for the generic 'cycles'", with_code(answer, "perf-differs")["message"]
        )
        self.assertEqual(answer["command"], "perf stat -e apple_icestorm_pmu/event=2/ true")

    def test_a_bare_name_is_the_pmus_own_only_in_a_new_perf(self):
        types = [attrs(check("stat -e instructions true", v, "@zen4"), "type") for v in VERSIONS]
        self.assertEqual(types, [[0], [0], [0], [4]])

    def test_words_that_a_version_lacks(self):
        for line, since in (
            ("-e user_time", 1),
            ("-j -e cs", 1),
            ("-e cs/cpu=0/", 3),
            ("-e CYCLES", 3),
        ):
            taken = [check(f"stat {line} true", v, "@skylake")["ok"] for v in VERSIONS]
            self.assertEqual(taken, [index >= since for index in range(4)], line)

    def test_a_tracepoint_that_the_catalogue_lacks(self):
        answer = check("record -e block:block_rq_issue -a")
        self.assertEqual((answer["ok"], groups(answer)), (True, [["block:block_rq_issue"]]))
        self.assertIn("tracepoints", assumed(answer))

    def test_what_perf_refuses(self):
        for line, corrected in (
            ("stat -e cs, faults true", "perf stat -e cs,faults true"),
            ("stat -A -e cs true", "perf stat -a -A -e cs true"),
            ("record -e duration_time true", None),
            ("stat --per-sockte -a -e cs true", "perf stat --per-socket -a -e cs true"),
            ("stat -e cs/call-graph=fp/ true", None),
        ):
            done = run("perf", *line.split(), machine="@alderlake")
            self.assertEqual((done.returncode, check(line).get("command")), (1, corrected), line)
            self.assertEqual(f"corrected: {corrected}\n" in done.stderr, bool(corrected))

    def test_topdown_before_perf_knew_hybrids(self):
        answer = ask("--kernel=5.15", "perf stat --topdown true", machine="@alderlake")
        self.assertIn("does not support --topdown", with_code(answer, "perf-stops")["message"])
        self.assertEqual(groups(check("stat --topdown true", "6.1"))[0][0], "cpu_core/slots/")


class Opening(TestCase):
    def test_default_events(self):
        answer = ask("sudo", "/usr/bin/perf", "stat", "true", machine="@alderlake")
        self.assertEqual((answer["ok"], groups(answer)[0]), (True, ["task-clock"]))
        self.assertIn(["cpu-cycles", "instructions"], groups(answer))
        self.assertEqual(
            groups(check("stat true", "6.1", "@zen4"))[4:6],
            [["cycles"], ["stalled-cycles-frontend"]],
        )

    def test_exclude_guest(self):
        line = "stat -e cycles,cycles:u,cycles:k true"
        self.assertEqual(attrs(check(line, "6.12", "@zen4"), "exclude_guest"), [1, 1, 0])
        self.assertEqual(attrs(check(line, "7.3", "@zen4"), "exclude_guest"), [0, 0, 0])
        self.assertEqual(
            attrs(check("stat -e msr/tsc/ true", "6.1", "@zen4"), "exclude_guest"), [0]
        )

    def test_a_clock_for_cycles(self):
        for version, clock in (("6.1", "cpu-clock"), ("7.3", "task-clock")):
            answer = check("record true", version, self.write(NO_PMU))
            self.assertEqual((answer["ok"], groups(answer)), (True, [[clock]]))
            self.assertIn("no core PMU", with_code(answer, "perf-falls-back")["message"])

    def test_lower_precision(self):
        self.assertEqual(
            attrs(check("record -e cycles:P true", "6.12", "@sapphirerapids-guest"), "precise_ip"),
            [0],
        )
        self.assertFalse(check("record -e cycles:pp true", "6.12", "@sapphirerapids-guest")["ok"])

    def test_a_weak_group_is_taken_apart(self):
        members = ",".join(["branches"] * 7)
        self.assertEqual(
            codes(check(f"stat -e '{{{members}}}:W' true", "7.3", "@zen4")), ["perf-retries"]
        )
        self.assertEqual(
            groups(check(f"stat -e '{{{members}}}:W' true", "6.12", "@zen4")), [["branches"]] * 7
        )
        strong = check(f"stat -e '{{{members}}}' true", "6.12", "@zen4")
        self.assertEqual([e.get("errno") for e in strong["events"]], [None] * 6 + ["EINVAL"])

    def test_which_failures_stop_perf(self):
        for line, goes_on in (
            ("stat -e LLC-loads", [1, 1, 1, 0]),
            ("stat -e '{LLC-loads,cycles}',cs", [0, 0, 0, 1]),
            ("record -e LLC-loads,cycles", [0, 0, 0, 1]),
            ("top -e LLC-loads,cycles --stdio", [0, 0, 0, 0]),
        ):
            line += "" if line.startswith("top") else " true"
            self.assertEqual([check(line, v, "@zen4")["ok"] for v in VERSIONS], goes_on, line)

    def test_on_arm_one_member_too_many_opens_for_cpus(self):
        group = "'{" + ",".join(["r8"] * 7) + "}'"
        self.assertIn(
            "too-few-counters", codes(check(f"stat -e {group} true", "6.12", "@neoverse-n1"))
        )
        answer = check(f"stat -a -e {group} true", "6.12", "@neoverse-n1")
        self.assertEqual(
            (codes(answer), {e["share"] for e in answer["events"]}), (["never-scheduled"], {0})
        )

    def test_cpus_of_one_core_type(self):
        for version, is_ok in (("6.1", True), ("6.8", False), ("6.12", True)):
            self.assertEqual(check("record -C 0 -e cycles true", version)["ok"], is_ok)
            self.assertTrue(check("record -C 0 -e cpu_core/cycles/ true", version)["ok"])
        self.assertEqual(codes(check("stat -C 0 -e cycles true", "6.8")), ["outside-cpus"])

    def test_an_old_perf_samples_on_the_other_arm_cores_too(self):
        line = "record -C 1 -e armv8_cortex_a72/inst_retired/,armv8_cortex_a53/inst_retired/ true"
        self.assertFalse(check(line, "5.10", "rk3399")["ok"])
        self.assertTrue(check(line, "6.12", "rk3399")["ok"])

    def test_the_vendors_period_wins_unless_the_term_follows_the_name(self):
        for text in ("any.one/period=5000/", "cpu/period=5000,any.one/", "any.one/freq=99/"):
            answer = check(f"record -e {text} true", "6.12", "icelake")
            self.assertEqual(attrs(answer, "sample_period"), [hex(400009)])
            self.assertEqual(codes(answer), ["perf-differs"])
        answer = check("record -e any.one/period=5000/ true", "6.12", "icelake")
        self.assertEqual(answer["command"], "perf record -e cpu/any.one,period=5000/ true")
        answer = check(answer["command"].removeprefix("perf "), "6.12", "icelake")
        self.assertEqual((attrs(answer, "sample_period"), codes(answer)), ([hex(5000)], []))

    def test_the_length_of_an_execute_breakpoint_on_arm(self):
        for version, length in (("6.1", "0x8"), ("6.12", "0x4")):
            answer = check("stat -e mem:0x1000:x true", version, "@neoverse-n1")
            self.assertEqual(attrs(answer, "config2"), [length])

    def test_topdown_without_slots_is_for_each_core(self):
        self.assertTrue(check("stat -a --topdown --per-core true", "5.10", "@skylake")["ok"])
        self.assertFalse(check("stat -a --topdown --per-socket true", "5.10", "@skylake")["ok"])

    def test_a_weak_group_whose_leader_fails(self):
        for leader, errnos in (
            ("msr/tsc/I", ["EINVAL", None]),
            ("LLC-loads", ["ENOENT", "EINVAL"]),
        ):
            answer = check(f"stat -e cs -e '{{{leader},faults}}:W' true", "7.3", "@zen4")
            self.assertEqual([event.get("errno") for event in answer["events"][1:]], errnos)

    def test_an_old_perfs_cputype_is_only_for_generic_events(self):
        for version, pmus in (("6.1", {"cpu_core", "cpu_atom"}), ("6.12", {"cpu_core"})):
            answer = check("stat --cputype core -e mem-stores true", version)
            self.assertEqual({event["pmu"] for event in answer["events"]}, pmus)

    def test_several_terms_for_one_field(self):
        answer = check("stat -e cpu/event=1,event=2,event=4/ true", "6.12", "@zen4")
        self.assertEqual(configs(answer), [7])
        self.assertFalse(check("stat -e cpu/event=1,event=2,nope=4/ true", "6.12", "@zen4")["ok"])

    def test_topdown_metrics_cannot_sample(self):
        answer = check("record -e '{slots,topdown-retiring}' true", "6.12", "@icelake")
        self.assertIn("cannot sample", with_code(answer, "group-refused")["message"])

    def test_memory_events(self):
        self.assertEqual(groups(check("mem record true", "6.12", "@zen4")), [["ibs_op//"]])
        self.assertEqual(
            configs(check("c2c record true", "6.12", "@sapphirerapids")), [0x8203, 0x1CD, 0x2CD]
        )
        self.assertEqual(configs(check("mem -t load record true", "6.12", "@skylake")), [0x1CD])
        self.assertFalse(check("mem record true", "5.10", "@zen4")["ok"])

    def test_shares_are_those_that_hardware_showed(self):
        zen = (ROOT / "machines/zen4.txt").read_text().replace("nmi_watchdog:1", "nmi_watchdog:0")
        machines = {
            "Zen 4": "@zen4",
            "AMD Zen": self.write(zen),
            "Neoverse N2": "@neoverse-n2",
            "Graviton 2": "@graviton2",
        }
        rows = [row for row in hardware_rows("observed.tsv") if row["kind"] == "share"]
        self.assertEqual(len(rows), len(machines))
        for row, (name, machine) in zip(
            sorted(rows, key=lambda r: r["cpu"]), sorted(machines.items()), strict=True
        ):
            self.assertTrue(row["cpu"].startswith(name))
            # That guest had fewer counters than the usual one.
            measured = ["--counters=3"] * (name == "Graviton 2")
            answer = check(f"stat -e '{row['question']}' true", "6.1", machine, *measured)
            shares = [100 * event["share"] for event in answer["events"]]
            seen = [float(number) for number in re.findall(r"[\d.]+", row["answer"])]
            for ours, theirs in zip(shares, seen * (len(shares) // len(seen)), strict=True):
                self.assertAlmostEqual(ours, theirs, delta=0.2, msg=name)
        done = run(f"perf stat -e {rows[0]['question']} true", machine="@zen4")
        self.assertIn("7 events open; they multiplex, 71% of the time each", done.stdout)


class Versions(TestCase):
    def version_of(self, line, **options):
        facts = {fact["fact"]: fact for fact in ask(line, **options).get("assumed", [])}
        return facts["perf-version"]["statement"]

    def test_the_default(self):
        program = self.write("#!/bin/sh\necho perf version 5.15.30\n", "perf")
        program.chmod(0o755)
        path = {"PATH": f"{self.tmp}:{os.environ['PATH']}"}
        self.assertEqual(
            self.version_of("perf stat -e cs:u true", env=path),
            "perf is 5.15, as the installed one is",
        )
        self.assertEqual(
            self.version_of("perf stat true", env=path, machine="@zen4"),
            "perf is 7.3, as the kernel is",
        )
        self.assertEqual(
            self.version_of("perf_6.1 stat true", machine="@zen4"), "perf is 6.1, as its path says"
        )
        self.assertNotIn("perf-version", assumed(check("stat -e cs true")))

    def test_a_version_that_was_not_run_says_so(self):
        self.assertIn("perf-behaviour", assumed(check("stat -e cs true", "6.8")))
        self.assertIn("not-judged", codes(check("stat --newer -e cs true", "7.9")))


class ForShells(TestCase):
    def test_a_corrected_command_means_the_same_to_a_shell(self):
        workload = ["sh", "-c", "echo '$(id)' `id` \\ \"!\" *", "", "=x", "a\tb\x1b[0m", "~"]
        answer = ask("A=a b", "perf", "stat", "-e", "cylces", "--", *workload, machine="@zen4")
        words = subprocess.run(
            ["bash", "-c", f"printf '%s\\0' {answer['command']}"],
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        self.assertEqual(
            words.split("\0")[:-1], ["A=a b", "perf", "stat", "-e", "cycles", "--", *workload]
        )
        self.assertTrue(answer["command"].isprintable())

    def test_emit_holds_nothing_that_expands(self):
        for text in (
            "'$(id)'{cycles,cs}",
            "'`id`!'{cs,faults}",
            "cs/name='$HOME*[a]?'/",
            "cpu/event=1,name=a*/",
        ):
            self.assertRegex(ask("--emit", text, machine="@zen4")["output"], r"^[\w.:,=/'{}-]+$")
        self.assertEqual(
            ask("--emit", "mine{cs,faults}", machine="@zen4")["output"], "mine{cs,faults}"
        )
        self.assertEqual(
            codes(ask("--emit", "cs/metric-id='$x'/", machine="@zen4")), ["no-stock-spelling"]
        )

    def test_what_emit_prints_passes_the_check(self):
        for machine, text in (
            (
                "@alderlake",
                "{cycles,instructions},cpu_core/hw:branches/u,cpu_core/topdown-retiring/",
            ),
            ("@alderlake", "cpu_core/mem-loads,ldlat=30/,cpu_atom/hw:cycles,name=small/"),
            ("@apple-m1", "apple_icestorm_pmu/cycles/,apple_firestorm_pmu/instructions/k"),
            ("@zen4", "cpu/hw:instructions/,{cs,cpu/event=0xc2/}:u,mem:0x1000:w"),
            ("@sapphirerapids", "{topdown-fe-bound,cs},uncore_imc/cas_count_read/"),
        ):
            emitted, wanted = ask("--emit", text, machine=machine), ask(text, machine=machine)
            notes = " ".join(map(words_of, emitted["diagnostics"]))
            for version in VERSIONS[1 + ("perf 6.1 " in notes) :]:
                answer = check(
                    f"stat -a -e {shlex.quote(emitted['output'])} true", version, machine
                )
                with self.subTest(text=text, version=version):
                    self.assertEqual(
                        (answer["ok"], [e.get("errno") for e in answer["events"] if "errno" in e]),
                        (True, []),
                    )
                    self.assertNotIn("perf-differs", codes(answer))
                    self.assertEqual(
                        sorted(attrs(answer, "config1"), key=str),
                        sorted(attrs(wanted, "config1"), key=str),
                    )

"""plan: the fewest groups, their counters and their shares."""

import itertools
import random
from collections import Counter

from support import older_power, TestCase, ask, ask_each, codes, fixed, groups, run, with_code

UNFIT = {"too-few-counters", "too-few-registers", "watchdog", "never-scheduled"}
LOW = [f"low.n{n}" for n in range(6)]
OFFCORE = [f"cpu/r1b7,offcore_rsp={n}/" for n in (1, 2, 4, 16)]
# Events that can take only some counters, pairs of them, or registers beside them.
POOLS = {
    "icelake": [*LOW, *OFFCORE, "cycles", "cycles:u", "ref-cycles", "ref-cycles:u", "any.one"],
    "cascadelake-2s": [*LOW, *OFFCORE, "cycles", "instructions", "instructions:k", "r148"],
    "amd-zen4": ["r3", "r3:u", "r3:k", "r103", *(f"r{n}" for n in range(60, 68))],
    "apple-m1": [
        f"apple_firestorm_pmu/event={n}/" for n in (1, 2, 0x8C, 0x8D, 0x8E, 0x8F, 0x90, 0xCB, 0xD3)
    ],
    "neoverse-n1-server": [
        f"armv8_pmuv3_0/event={n},long={n % 2}/" for n in (1, 2, 3, 4, 8, 16, 17, 18, 19)
    ],
}


def plan(*args, machine="icelake"):
    return ask("plan", *args, machine=machine)


def placed(answer, pmu):
    (found,) = (part for part in answer["plan"] if part["pmu"] == pmu)
    return found


def fewest_groups(machine, requests):
    """By asking for a verdict on every subset, in every order where a driver minds that."""
    subsets = [s for n in range(len(requests)) for s in itertools.combinations(requests, n + 1)]
    orders = itertools.permutations if machine == "apple-m1" else lambda events: [events]
    trials = [(s, order) for s in subsets for order in orders(sorted({*sum(s, ())}))]
    answers = ask_each(["{" + ",".join(order) + "}" for _, order in trials], machine=machine)
    fitting = {s for (s, _), a in zip(trials, answers, strict=True) if not UNFIT & {*codes(a)}}
    fewest = {(): 0}
    for subset in subsets:
        fewest[subset] = 1 + min(
            (
                fewest[tuple(request for request in subset if request not in group)]
                for group in fitting
                if {*group} <= {*subset}
            ),
            default=99,
        )
    return fewest[tuple(requests)]


class Fewest(TestCase):
    def test_against_an_exhaustive_search(self):
        chance, sizes = random.Random(1), Counter()
        for machine, pool in POOLS.items():
            for _ in range(8):
                most = 1 if machine == "apple-m1" else 2
                requests = [
                    chance.sample(pool, chance.randint(1, most)) for _ in range(4 + 2 * most)
                ]
                requests = list(dict.fromkeys(tuple(sorted(request)) for request in requests))
                text = ",".join("{" + ",".join(request) + "}" for request in requests)
                answer = plan(text, machine=machine)
                self.assertFalse(UNFIT & {*codes(answer)}, text)
                if "plan-split" not in codes(answer):
                    (part,) = answer["plan"]
                    fewest = fewest_groups(machine, requests)
                    self.assertEqual(
                        (len(part["groups"]), part["lower_bound"]), (fewest,) * 2, text
                    )
                    sizes[fewest] += 1
        self.assertGreater(sizes.total() - sizes[1], 20)

    def test_a_fix_cuts_only_its_own_group(self):
        text = "{" + ",".join(LOW[:5]) + "},{" + ",".join(LOW[:4]) + "}"
        answer = ask(text, machine="icelake")
        (cut,) = fixed(answer, with_code(answer, "too-few-counters"))
        self.assertEqual(groups(ask(cut, machine="icelake")), [LOW[:4], LOW[4:5], LOW[:4]])

    def test_a_thousand_events(self):
        text = ",".join(f"cpu/event=0xc4,umask={n % 250},cmask={n // 250}/" for n in range(1000))
        answer = plan(text)
        self.assertEqual((codes(answer), len({e["name"] for e in answer["events"]})), ([], 1000))
        self.assertEqual(len(groups(answer)), placed(answer, "cpu")["lower_bound"])
        self.assertEqual(answer, plan(text))

    def test_the_lower_bound_of_a_long_list(self):
        """Each list has too many sets to be packed exactly."""
        offcore = [f"cpu/r1b7,offcore_rsp={n}/" for n in range(1, 22)]
        others = [f"cpu/event=0xc4,umask={n}/" for n in range(16)]
        for requests, fewest in (
            (offcore, 11),
            ([*offcore[:4], *(f"cpu/r1cd,ldlat={n}/" for n in range(4, 16))], 12),
            ([f"{{{others[n]},{others[n + 1]}}}" for n in (*range(7), *range(8, 15))], 2),
        ):
            part = placed(plan(",".join(requests)), "cpu")
            self.assertEqual((len(part["groups"]), part["lower_bound"]), (fewest, fewest))

    def test_the_fix_for_too_few_counters_is_a_plan(self):
        others = [f"cpu/event=0xc4,umask={n}/" for n in range(8)]
        answer = ask("{" + ",".join([*others, *LOW]) + "}", machine="icelake")
        (text,) = fixed(answer, with_code(answer, "too-few-counters"))
        self.assertEqual(len(groups(ask(text, machine="icelake"))), 2)


class Groups(TestCase):
    def test_braces_stay_together_and_events_are_shared(self):
        answer = plan("{low.n0,low.n1,low.n2},{low.n3,low.n4,low.n5},{low.n0,low.n5},low.n1")
        self.assertEqual(
            groups(answer), [[*LOW[:3], "low.n5"], ["low.n3", "low.n4", "low.n5.copy2"]]
        )

    def test_every_group_is_for_its_own_pmu(self):
        answer = plan("--every-group=cycles", f"{','.join(LOW)},any.one", machine="alderlake")
        self.assertEqual(set(codes(answer)), {"one-core-type"})
        for group in groups(answer):
            self.assertEqual(sum("cycles" in name for name in group), 1, group)
        self.assertEqual(len(placed(answer, "cpu_core")["groups"]), 2)

    def test_a_software_event_joins_every_core_group(self):
        answer = plan("--every-group=cs", ",".join(LOW))
        self.assertEqual([group[0] for group in groups(answer)], ["cs", "cs.copy2"])

    def test_a_software_event_joins_no_other_group(self):
        answer = plan("--every-group=cs", "r1,imc_0/r1/,r2:D", machine="cascadelake-2s")
        self.assertEqual([group for group in groups(answer) if "cs" in group[0]], [["cs", "r1"]])

    def test_apple_meets_the_most_constrained_events_first(self):
        events = [f"apple_firestorm_pmu/event={n},name=e{n}/" for n in (*range(3, 9), 0x8D, 0x8E)]
        (group,) = groups(plan(",".join(events), machine="apple-m1"))
        self.assertEqual(group[:2], ["e141", "e142"])

    def test_a_topdown_metric_is_in_a_group_once(self):
        answer = plan("cpu/topdown-retiring,name=a/,cpu/topdown-retiring,name=b/")
        self.assertEqual([group[1:] for group in groups(answer)], [["a"], ["b"]])

    def test_an_auxiliary_event_goes_first(self):
        text = "{cpu/mem-loads,ldlat=3/pp,mem-loads-aux}"
        answer = plan("--record", text, machine="sapphirerapids-2s")
        self.assertEqual((groups(answer)[0][0], codes(answer)), ("mem-loads-aux", []))

    def test_names(self):
        answer = plan("0:1,cpu/r1,name=mine/,duration_time,user_time,sched:sched_wakeup")
        self.assertEqual(
            [(e["name"], [term["value"] for term in e["terms"]]) for e in answer["events"]],
            [("_0:1", ["_0:1"]), ("mine", ["mine"])]
            + [(name, []) for name in ("duration_time", "user_time", "sched:sched_wakeup")],
        )
        self.assertEqual([len(group) for group in groups(answer)], [2, 1, 1, 1])

    def test_a_name_has_no_comma_or_slash(self):
        self.assertEqual(groups(plan("cpu/event=1,umask=2/u")), [["cpu.event=1.umask=2:u"]])

    def test_a_metric_shares_an_event_under_the_users_name(self):
        self.assertEqual(groups(plan("cpu/r1,name=mine/", "-Mx=r1")), [["mine"]])

    def test_a_retirement_latency_takes_no_counter(self):
        answer = plan(",".join(LOW[:4]) + ",low.n4:R")
        self.assertEqual([part["pmu"] for part in answer["plan"]], ["cpu", "tool"])
        self.assertEqual([group["share"] for group in placed(answer, "cpu")["groups"]], [1])

    def test_a_packed_group_is_not_weak(self):
        for event in plan("{r1,r2}:W,r3")["events"]:
            self.assertNotIn("weak", event["flags"])

    def test_counters_are_distinct_and_allowed(self):
        answer = plan("any.one,low.n0,low.n1,instructions,low.n2,low.n3")
        ((group,),) = (part["groups"] for part in answer["plan"])
        names = [answer["events"][index]["name"] for index in group["events"]]
        taken = dict(zip(names, group["counters"], strict=True))
        self.assertEqual({taken[name] for name in LOW[:4]}, {f"counter {n}" for n in range(4)})
        self.assertEqual(
            (taken["any.one"], taken["instructions"]), ("counter 4", "fixed counter 0")
        )

    def test_shares(self):
        def shares(*args, pmu="cpu", **options):
            return [group["share"] for group in placed(plan(*args, **options), pmu)["groups"]]

        self.assertEqual(shares(",".join(LOW[:4])), [1])
        self.assertEqual(shares(",".join(LOW)), [0.5, 0.5])
        self.assertEqual(shares(f"low.n0:D,{','.join(LOW[1:])}"), [1, 0.5, 0.5])
        self.assertEqual(shares("stalled-cycles-backend,cycles"), [1, 0])
        self.assertEqual(shares("r1,r2", machine=self.write(older_power())), [None, None])
        self.assertEqual(
            codes(plan("{r1,r2}", machine=self.write(older_power()))), ["counters-unknown"]
        )

    def test_uncore_instances_share_a_name_and_a_plan(self):
        text = ",".join(f"cha/event=0x35,umask={n}/" for n in range(1, 6))
        answer = plan(text, machine="cascadelake-2s")
        part = placed(answer, "uncore_cha")
        self.assertEqual(len(part["groups"]), 2)
        self.assertEqual(len(groups(answer)), 2 * part["instances"])
        self.assertEqual([*Counter(sum(groups(answer), [])).values()], [part["instances"]] * 5)

    def test_a_sampler_leads_each_part(self):
        answer = plan("{cycles," + ",".join(LOW) + "}:S")
        self.assertEqual([group[0] for group in groups(answer)], ["cycles", "cycles.copy2"])

    def test_an_event_that_needs_another_keeps_it(self):
        others = ",".join(f"cpu/event=0xc4,umask={n}/" for n in range(8))
        text = f"{{mem-loads-aux,{others},cpu/mem-loads,ldlat=3/pp}}"
        answer = plan("--record", text, machine="sapphirerapids-2s")
        self.assertEqual([d for d in answer["diagnostics"] if d["severity"] != "note"], [])
        self.assertEqual(len(groups(answer)), 2)

    def test_slots_and_its_sampler_lead_each_part(self):
        answer = plan("{slots,cycles,topdown-retiring," + ",".join(LOW) + "}:S")
        for group in groups(answer):
            self.assertEqual([name.split(".copy")[0] for name in group[:2]], ["slots", "cycles"])
        self.assertEqual(len(groups(answer)), 2)

    def test_the_emitted_string_is_the_plan(self):
        text = f"{','.join(LOW)},cpu/r1,name='a b'/,cpu/r2,name=low.n0/,topdown-retiring,cs"
        answer = plan("--emit", "--every-group=cycles", text)
        self.assertEqual(groups(ask(answer["output"], machine="icelake")), groups(answer))
        names = sum(groups(answer), [])
        self.assertEqual(len(names), len(set(names)))

    def test_perf_is_kept_from_joining_topdown_groups(self):
        text = "topdown-retiring:u,topdown-retiring:k"
        answer = plan("--emit", text, machine=self.newer("icelake"))
        self.assertEqual(["no_regroup" in e["flags"] for e in answer["events"]], [0, 0, 1, 1])
        self.assertNotIn("stock-regroups", codes(answer))

    def newer(self, machine):
        lines = run("capture", machine=machine).stdout.splitlines()
        kept = [line for line in lines if "osrelease" not in line]
        return self.write("\n".join([*kept, "/proc/sys/kernel/osrelease:7.3.0\n"]))

    def test_only_a_mistake_in_the_file_has_a_line(self):
        answer = plan("--from", self.write("cycles\nnope\n"), "--every-group=none", "-Mnothing")
        self.assertEqual([d.get("line") for d in answer["diagnostics"]], [2, None, None])

    def test_a_nul_is_the_only_mistake_named(self):
        answer = plan("--from", self.write("cycles\0"), "--every-group=none", "-Mnothing")
        self.assertEqual(codes(answer), ["stray-character"])

    def test_usage(self):
        self.assert_trouble(run("plan", machine="icelake"), "no event string")

    def test_a_pinned_exclusive_group_leaves_no_share(self):
        for text in "branches:De,branch-misses", "branch-misses:D,branches:De":
            plan = run(text, command="plan", machine="icelake").stdout
            self.assertEqual((plan.count("100%"), plan.count("  never  ")), (1, 1))

    def test_names_with_one_hash(self):
        answer = ask(
            "branches/name=run_23146/,branches/name=run_24242/", command="plan", machine="icelake"
        )
        self.assertEqual(groups(answer), [["run_23146", "run_24242"]])

"""The list command."""

from support import TestCase, ask, ask_each, machines, run


class List(TestCase):
    def test_list_in_full(self):
        (event,) = ask("-v", "mem_load_retired", command="list", machine="icelake")["events"]
        self.assertEqual(
            [event[key] for key in ("long_description", "topic", "counters")],
            ["At length", "memory", "counters 0-3"],
        )
        printed = run("list", "-v", "mem_load_retired", machine="icelake").stdout
        self.assertRegex(printed, r"At length\s+topic: memory\s+runs on: counters 0-3")
        answer = ask("-v", "cycles,slots,cs", machine="icelake")
        self.assertEqual(
            [e.get("counters") for e in answer["events"]],
            ["counters 0-7 and fixed counter 1", "fixed counter 3", None],
        )

    def test_every_listed_name_resolves_as_shown(self):
        for machine in machines():
            listed = ask("--deprecated", command="list", machine=machine)["events"]
            answers = ask_each([event["name"] for event in listed], machine=machine)
            self.assertTrue(listed)
            for event, answer in zip(listed, answers, strict=True):
                own = [e for e in answer["events"] if "added" not in e["flags"]]
                self.assertEqual(len(own), event["instances"], event["name"])
                self.assertEqual(own[0]["attr"], event["attr"], event["name"])

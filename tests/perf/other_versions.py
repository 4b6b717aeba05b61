"""--counts, on the output of the oldest and the newest perf that it reads."""

from test_own_metrics import FORMS, NEWER_REQUESTS, NEWEST, OLDEST, REQUESTS, Comparison


class OtherVersions(Comparison):
    def test_the_oldest_perf(self):
        self.check(OLDEST, REQUESTS, FORMS)

    def test_the_newest_perf(self):
        self.check(NEWEST, REQUESTS | NEWER_REQUESTS)

"""What the rules tell each other."""

visibility("//rr/...")

RrModelInfo = provider(
    "A model.",
    fields = {
        "srcs": "A depset of its Files.",
        "lock": "The File of its lock, or None.",
        "settings": "The File of its settings, or None.",
    },
)

RrEvidenceInfo = provider(
    "The results of tests that ran in the build.",
    fields = {
        "testlogs": "A depset of each test's `test.xml` and `test.log`.",
        "config": "The configuration that they count in; empty for all.",
    },
)

RrReportInfo = provider(
    "A report.",
    fields = {
        "json": "The File of the JSON report, or None.",
        "lane": "Its lane; empty for none.",
        "on_attribution_error": "`fail` or `warn`.",
        "lock": "The File of the lock that it read, or None.",
    },
)

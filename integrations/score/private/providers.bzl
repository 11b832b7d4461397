"""What S-CORE's targets hand to one another."""

visibility("private")

RequirementsInfo = provider(
    "TRLC requirements.",
    fields = {
        "model": "depset of the target's files, those of its deps, and their types.",
        "needs_lock": "Whether they are component requirements.",
        "own": "depset of the target's own files.",
    },
)

SpecificationInfo = provider(
    "A formal test specification.",
    fields = {
        "checked": "File that exists only if the specification is well formed.",
        "file": "The RST File.",
        "local_labels": "The labels of the target and of its file, each within its own repository.",
    },
)

UnitInfo = provider(
    "A unit's tests and their specifications.",
    fields = {
        "specifications": "List of (label as the unit spells it, SpecificationInfo).",
        "tests": "List of the results of its tests.",
    },
)

ComponentInfo = provider(
    "A component, with all that is nested in it.",
    fields = {
        "coverage": "List of what each coverage lock is compared with. The component's own comes first.",
        "model": "depset of the model's files.",
        "own": "depset of the files with the requirements that are to be proven.",
        "specifications": "List of (label as a unit spells it, SpecificationInfo).",
        "tests": "List of the results of all tests.",
        "unlocked": "depset of the labels of components that have component requirements but no lock.",
    },
)

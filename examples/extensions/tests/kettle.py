"""A model of a kettle, and a program that runs one of its scenarios."""

import argparse
from dataclasses import dataclass
from xml.etree import ElementTree

BOILING = 100


@dataclass
class Kettle:
    litres: float = 1.0
    celsius: int = 20
    on_base: bool = True

    def heats(self) -> bool:
        return self.on_base and self.litres > 0 and self.celsius < BOILING

    def lamp(self) -> bool:
        return self.heats()


SCENARIOS = {
    "boil": Kettle(celsius=99).heats() and not Kettle(celsius=100).heats(),
    "dry": not Kettle(litres=0).heats(),
    "lift": not Kettle(on_base=False).heats(),
    "lamp": Kettle().lamp(),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--case", required=True)
parser.add_argument("--junit", required=True)
arguments = parser.parse_args()

suite = ElementTree.Element("testsuite", name="kettle")
if arguments.case in SCENARIOS:
    case = ElementTree.SubElement(suite, "testcase", name=arguments.case)
    if not SCENARIOS[arguments.case]:
        ElementTree.SubElement(case, "failure", message="the kettle misbehaved")
ElementTree.ElementTree(suite).write(arguments.junit)

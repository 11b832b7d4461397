"""A Boolean flag, without a dependency on skylib."""

visibility(["//cc", "//rr/..."])

bool_flag = rule(lambda _: [], build_setting = config.bool(flag = True))

"""A Boolean flag, without a dependency on skylib."""

visibility("private")

bool_flag = rule(lambda _: [], build_setting = config.bool(flag = True))

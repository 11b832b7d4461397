"""Writes the TOML of settings files."""

visibility(["//rr/...", "//score/..."])

def _item(it):
    # Strings and lists of strings are written alike in JSON and TOML.
    if type(it) != "dict":
        return json.encode(it)
    return "{" + ", ".join(["{} = {}".format(json.encode(key), json.encode(value)) for key, value in it.items()]) + "}"

def write_toml(ctx, name, settings):
    """Writes a settings file.

    Args:
      ctx: The rule's context.
      name: What to call the file.
      settings: Each value is a string, a dict of strings or lists of them, or a list of either.

    Returns:
      The File.
    """
    lines = [
        "{} = {}\n".format(key, "[{}]".format(", ".join([_item(it) for it in value])) if type(value) == "list" else _item(value))
        for key, value in settings.items()
    ]
    file = ctx.actions.declare_file(name + ".toml")
    ctx.actions.write(file, "".join(lines))
    return file

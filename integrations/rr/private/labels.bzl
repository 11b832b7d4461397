"""Spells labels as users write them."""

visibility(["//rr/...", "//score/..."])

def local_label(label):
    """The label as its own repository spells it."""
    return "//{}:{}".format(label.package, label.name)

def shown_label(label):
    """The label as it is typed in the root module."""
    return str(label) if label.workspace_name else local_label(label)

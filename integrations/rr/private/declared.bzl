"""Reads from a test's rule what `bazel test` would obey, most of which no provider of Bazel's passes on."""

visibility("//rr/...")

DeclaredInfo = provider(
    "How a test asks to be run.",
    fields = {
        "args": "Its arguments, expanded and split.",
        "env": "Its variables, expanded.",
        "env_inherit": "The names of those that it takes from the user's shell.",
        "is_test": "Whether its rule is a test rule.",
        "shard_count": "The number of its shards; below 2 for none.",
        "size": "As written, or the default.",
        "tags": "Its tags, with those that its rule or its `local` stands for.",
        "timeout": "As written, or as its size implies.",
    },
)

def with_locations(ctx, text, targets):
    """Expands `$(location)` and its kin for a program that starts in its runfiles."""
    return ctx.expand_location(text.replace("$(location ", "$(rootpath ").replace("$(locations ", "$(rootpaths "), targets)

def expanded(ctx, attributes, text):
    """Expands locations and Make variables, as Bazel does in the `args` and `env` of a rule.

    Args:
      ctx: The context of the rule, or of an aspect on it.
      attributes: The rule's attributes.
      text: One value.

    Returns:
      What the program is to get.
    """
    if "$" not in text:
        return text
    lists = [getattr(attributes, name, None) for name in ("srcs", "deps", "data")]
    targets = {it.label: it for listed in lists if type(listed) == "list" for it in listed}.values()
    variables = {}
    for it in getattr(attributes, "toolchains", []):
        if platform_common.TemplateVariableInfo in it:
            variables |= it[platform_common.TemplateVariableInfo].variables
    return "$".join([ctx.expand_make_variables("args", with_locations(ctx, it, targets), variables) for it in text.split("$$")])

def _declared_impl(target, ctx):
    attributes = ctx.rule.attr
    if RunEnvironmentInfo in target:
        env, inherited = target[RunEnvironmentInfo].environment, target[RunEnvironmentInfo].inherited_environment
    else:
        # Bazel 7's own sh_test.
        env = {name: expanded(ctx, attributes, value) for name, value in getattr(attributes, "env", {}).items()}
        inherited = getattr(attributes, "env_inherit", [])
    needs = target[testing.ExecutionInfo].requirements.keys() if testing.ExecutionInfo in target else []
    return [DeclaredInfo(
        args = [word for it in getattr(attributes, "args", []) for word in ctx.tokenize(expanded(ctx, attributes, it))],
        env = env,
        env_inherit = inherited,
        is_test = ctx.rule.kind.endswith("_test"),
        shard_count = getattr(attributes, "shard_count", 0),
        size = getattr(attributes, "size", ""),
        tags = attributes.tags + needs + (["local"] if getattr(attributes, "local", False) else []),
        timeout = getattr(attributes, "timeout", ""),
    )]

declared = aspect(_declared_impl)

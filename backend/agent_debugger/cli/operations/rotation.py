"""`agent-debugger rotate-key`."""

from agent_debugger.access.keys import KeyFile
from agent_debugger.access.rotation import rotate_key
from agent_debugger.cli.figures import counted
from agent_debugger.cli.output import Output
from agent_debugger.cli.serving import configure
from agent_debugger.cli.session import Flags


def run_rotation(flags: Flags) -> None:
    config, out = configure(flags), Output(as_json=False)
    names = rotate_key(config)
    out.say(f"{config.store_name} has a new key, for {counted(len(names), 'saved secret')}.")
    if config.encryption_key:
        out.paragraph("Now set AGENT_ENCRYPTION_KEY to the new key, and unset AGENT_NEW_ENCRYPTION_KEY.")
    else:
        out.say(f"It is in {KeyFile(config.data_dir).path}. Keep a copy somewhere else.")
    out.paragraph("Everyone signs in to the dashboard again. Tokens work as before.")
    out.paragraph("Older backups still give their runs, but their saved secrets need the old key. Take a new backup.")

"""Ask `celgate serve` before running a tool. Needs only the standard library.

    python3 client.py http://127.0.0.1:7433 'git push --force'
"""

import json
import os
import sys
import urllib.request
from typing import Any


def check(server: str, tool: str, tool_input: dict[str, Any]) -> dict[str, Any]:
    """Return the input to run the tool with, or raise PermissionError.

    Anything but a clear go-ahead is a refusal: an ask, an outage, a strange answer.
    """
    place = {"project": os.getcwd(), "home": os.path.expanduser("~")}
    event = {"event": "pre_tool_use", "tool": tool, "payload": {"input": tool_input}, **place}
    request = urllib.request.Request(server + "/v1/eval", json.dumps(event).encode())
    if token := os.environ.get("CELGATE_TOKEN"):
        request.add_unredirected_header("Authorization", "Bearer " + token)
    try:
        with urllib.request.urlopen(request, timeout=30) as response:
            result = json.load(response)
        if result["decision"] in ("continue", "allow"):
            return result.get("payload", event["payload"])["input"]  # a hook may have rewritten it
    except Exception as error:
        raise PermissionError(f"celgate could not check this call: {error}") from error
    raise PermissionError(result.get("reason", "celgate gave an unknown answer"))


if __name__ == "__main__":
    try:
        print("run:", check(sys.argv[1], "Bash", {"command": sys.argv[2]})["command"])
    except PermissionError as refusal:
        sys.exit(f"refused: {refusal}")

"""Reading what a page shows under AppTest."""

import json
import time

from tests.support import labelled


def eventually(condition):
    """A look may cost a whole run of a page, so the longer the wait, the rarer the looks."""
    began = time.monotonic()
    while (waited := time.monotonic() - began) < 120:
        if result := condition():
            return result
        time.sleep(min(0.03 + waited / 3, 0.5))
    raise AssertionError("it never happened")


def finished(test):
    """The page once none of its tasks is running."""

    def is_idle():
        assert not test.exception
        return not {"Cancel", "Pause"} & {button.label for button in test.button} or not test.run()

    eventually(is_idle)
    return test


def click(test, label):
    labelled(test.button, label).click().run()
    assert not test.exception
    return test


def send_files(test, files):
    sent, uploader = [(name, data, "text/plain") for name, data in files], test.file_uploader[0]
    uploader.set_value(sent if uploader.proto.multiple_files else sent[0]).run()
    assert not test.exception
    return test


def figures(test):
    """Each chart's traces, in the page's order."""
    return [json.loads(chart.proto.spec)["data"] for chart in test.get("plotly_chart")]


def everything_drawn(node):
    """All that the browser is given to show, tables and charts included, but not our script."""
    if node.type == "bidi_component":
        return ""
    if hasattr(node, "children"):
        return " ".join([str(node.proto), *map(everything_drawn, node.children.values())])
    return str(node.proto)

"""What we assume of Streamlit's private parts. The server's own are met in test_server.py."""

import ast
import inspect

import streamlit as st
from streamlit import config, runtime
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.testing.v1 import AppTest

from blotto_ui import streamlit_compat as compat
from tests.support import ROOT
from tests.ui.screen import eventually

PUBLIC = {"streamlit", "streamlit.components.v2.component"}


def streamlit_imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (prefix + each.name for each in node.names)
            yield from (name for name in names if name.split(".")[0] == "streamlit")


def test_no_other_module_imports_a_private_part():
    sources = [ROOT / "app.py", *ROOT.glob("blotto_*/**/*.py"), *ROOT.glob("pages/**/*.py")]
    users = [path.name for path in sources if set(streamlit_imports(path)) - PUBLIC]
    assert users == ["streamlit_compat.py"]


def test_a_container_is_what_streamlit_returns():
    assert {type(st.container()), type(st.empty())} == {compat.Container}


def test_a_whole_page_is_no_fragment_rerun():
    def page():
        import streamlit as st

        from blotto_ui import streamlit_compat as compat

        compat.close_session_with_its_tab()
        st.fragment(lambda: st.text(compat.is_fragment_rerun()))()

    assert AppTest.from_function(page).run().text[0].value == "False"


def test_a_session_value_is_read_without_giving_way_to_a_newer_run():
    def page():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from blotto_ui.streamlit_compat import session_value

        st.text_input("Name", "Ana", key="name")
        st.session_state.plain = 3
        get_script_run_ctx().script_requests.request_stop()
        seen = [session_value(key) for key in ("name", "plain", "absent")]
        session_value("seen").extend(seen)

    test = AppTest.from_function(page)
    test.session_state.seen = seen = []
    test.run()
    assert seen == ["Ana", 3, None]


def test_a_new_run_does_not_drop_the_address_that_an_upload_waits_for():
    queue, address = ForwardMsgQueue(), ForwardMsg(file_urls_response={"response_id": "a"})
    queue.enqueue(ForwardMsg(delta={"new_element": {"text": {"body": "outdated"}}}))
    queue.enqueue(address)
    queue.clear(retain_lifecycle_msgs=True)
    assert queue.flush() == [address]


def test_sessions_can_be_looked_up_and_closed_by_id():
    for method in (runtime.Runtime.is_active_session, runtime.Runtime.close_session):
        assert list(inspect.signature(method).parameters) == ["self", "session_id"]


def test_the_address_comes_from_streamlits_settings(monkeypatch):
    settings, opened = {"server.address": "::1", "server.port": 8123, "server.headless": False}, []
    assert settings.keys() | {"browser.serverAddress"} <= config.get_config_options().keys()
    usual = config.get_option
    monkeypatch.setattr(config, "get_option", lambda name: settings.get(name, usual(name)))
    monkeypatch.setattr(config, "is_manually_set", settings.__contains__)
    monkeypatch.setattr("webbrowser.open", opened.append)
    compat.open_browser()
    assert compat.server_address() == ("::1", 8123)
    assert eventually(lambda: opened) == ["http://[::1]:8123"]

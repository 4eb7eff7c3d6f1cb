"""An evolution slowed down to one birth."""

from collections.abc import Callable

import streamlit as st

from blotto_core.evolve.loop import Evolution, Generation
from blotto_core.evolve.recording import Recording
from blotto_ui.figures.drawings.one_birth import STAGES, mating_scene
from blotto_ui.state.packing import digest
from blotto_ui.state.tab import Tab
from blotto_ui.streamlit_compat import Container
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.stage import on_stage
from blotto_ui.widgets.stepping import back_and_next

_MUTATION = STAGES.index("Mutation")


def one_birth(
    tab: Tab,
    recording: Recording,
    last: Generation,
    next_generation: Callable[[], None],
    top: Container,
) -> Container:
    """The births that follow a generation, stage by stage. Returns the row of controls."""
    controls = on_stage()
    settings, name = recording.settings, digest(recording.settings, last.members, last.number)
    breeding = tab.cache.get(
        "breeding", name, lambda: Evolution(recording.game, settings, recording.field).breed(last)
    )
    if not (count := len(STAGES) * len(breeding.matings)):
        st.info("The next generation has no births, only the elite and newcomers.")
        return controls

    def position() -> int:
        of, number = tab.chosen("birth stage", ("", 0))
        return number if of == name else 0

    def go_to(number: int) -> None:
        if number < count:
            tab.choose("birth stage", (name, max(number, 0)))
        else:
            next_generation()

    now = position()
    scene = mating_scene(tab.game, settings, last, breeding, now)
    mutated = (
        n for n, each in enumerate(breeding.matings) if any(c.mutations for c in each.children)
    )
    later = [stage for n in mutated if (stage := n * len(STAGES) + _MUTATION) > now]
    with controls:
        back_and_next(lambda by: go_to(position() + by))
        skip = "Skip to a mutation" if later else "Skip to the next generation"
        st.button(skip, on_click=guarded_callback(go_to), args=(min(later, default=count),))
        birth = f"birth {now // len(STAGES) + 1} of {len(breeding.matings)}"
        st.text(f"From generation {last.number:,}, {birth}")
    with top:
        headline(scene.title, scene.sentence)
    picture(scene.picture, "birth", 440)
    return controls

import streamlit as st

from blotto_core.errors import counted
from blotto_ui.figures.drawings.battle import battle_picture
from blotto_ui.figures.first_battle import NAMES, OPENING, RULES, first_battle
from blotto_ui.samples import opening_sample
from blotto_ui.widgets.controls import whole_number
from blotto_ui.widgets.display import headline, name_game
from blotto_ui.widgets.pictures import picture, present_too

GAME = opening_sample().game
WAYS_IN = (
    ("step_through.py", "Step through a run", "Watch a genetic algorithm breed strategies."),
    ("check.py", "Debug my program", "Find the first mistake in your own BlottoGA."),
    ("lessons.py", "Teach a class", "Lessons, and a live room that phones can join."),
)

name_game(GAME)
headline("Colonel Blotto", RULES)
battle_place, controls = st.columns([5, 2], gap="large", vertical_alignment="center")
with controls:
    st.markdown("**Change your units**")
    with st.container(horizontal=True):
        # Unbounded, as a box that refuses a number goes on showing it beside the old verdict.
        counts = [
            whole_number(name, f"start-{name}", usual, width=145)
            for name, usual in zip(GAME.names, OPENING, strict=True)
        ]
    battle, is_legal, result, drawn = first_battle(GAME, counts)
    (st.info if is_legal else st.warning)(result)
with battle_place:
    present_too([(battle_picture(battle, NAMES, 0), RULES)])
    for number, taker in enumerate(battle.takers if is_legal else ()):
        outcome = {1: "you take", -1: "the Colonel takes", 0: "you share"}[taker]
        facing = f"{battle.own[number]} against {battle.other[number]} at the {GAME.names[number]}"
        sentence = f"{facing}: {outcome} its {counted(GAME.values[number], 'point')}."
        present_too([(battle_picture(battle, NAMES, number + 1), sentence)])
    picture(drawn, "battle", 380, result, caption="")

for column, (page, label, about) in zip(st.columns(3), WAYS_IN, strict=True):
    with column.container(border=True, gap="xsmall", height="stretch"):
        if st.button(label, type="primary", width="stretch"):
            st.switch_page(page)
        st.text(about)

import streamlit as st

from blotto_core.errors import counted
from blotto_core.matchup import Battle
from blotto_ui.figures.drawings.battle import battle_picture, battle_sentence
from blotto_ui.samples import opening_sample
from blotto_ui.widgets.controls import whole_number
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.pictures import picture, present_too

GAME = opening_sample().game
NAMES = "you", "the Colonel"
OPENING, COLONEL = (4, 2, 2, 2), (1, 2, 4, 3)
RULES = (
    "Two players each split 10 units over the battlefields, in secret. More units takes a "
    "battlefield's points, equal units share them, and more points wins."
)
WAYS_IN = (
    ("step_through.py", "Step through a run", "Watch a genetic algorithm breed strategies."),
    ("check.py", "Debug my program", "Find the first mistake in your own BlottoGA."),
    ("lessons.py", "Teach a class", "Lessons, and a live room that phones can join."),
)

headline("Colonel Blotto", RULES)
battle_place, controls = st.columns([5, 2], gap="large", vertical_alignment="center")
with controls:
    st.markdown("**Change your units**")
    with st.container(horizontal=True):
        counts = [
            whole_number(name, f"start-{name}", usual, min_value=0, max_value=GAME.units, width=145)
            for name, usual in zip(GAME.names, OPENING, strict=True)
        ]
    battle, left = Battle(GAME, tuple(counts), COLONEL), GAME.units - sum(counts)
    result = battle_sentence(battle, NAMES)
    if left:
        units = counted(abs(left), "unit")
        result = f"Place {units} more." if left > 0 else f"That is {units} too many."
    (st.warning if left else st.info)(result)
with battle_place:
    present_too([(battle_picture(battle, NAMES, 0), RULES)])
    for number, (name, taker) in enumerate(zip(GAME.names, battle.takers, strict=True)):
        outcome = {1: "you take", -1: "the Colonel takes", 0: "you share"}[taker]
        facing = f"{battle.own[number]} against {battle.other[number]} at the {name}"
        sentence = f"{facing}: {outcome} its {counted(GAME.values[number], 'point')}."
        present_too([(battle_picture(battle, NAMES, number + 1), sentence)])
    drawn = battle_picture(battle, NAMES, GAME.battlefields if left else None)
    picture(drawn, "battle", 380, result, caption="")

for column, (page, label, about) in zip(st.columns(3), WAYS_IN, strict=True):
    with column.container(border=True, gap="xsmall", height="stretch"):
        if st.button(label, type="primary", width="stretch"):
            st.switch_page(page)
        st.text(about)

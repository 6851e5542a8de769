import pytest


@pytest.mark.parametrize(
    ("text", "words", "method"),
    [
        ("Explosion in West, Texas, 20 miles north of Waco", "West", "place"),
        ("Flooding in Cainta, east of Manila", "Cainta", "place"),
        ("Fire 20 miles north of Waco, Texas", "20 miles north of Waco", "offset"),
        ("Quake 24km S of Champerico felt in Guatemala City", "24km S of Champerico", "offset"),
        ("Outages north of Boston (Malden, Medford, Stoneham)", "north of Boston", "offset"),
        ("Explosion in West, Texas. I live 30 miles south of Dallas", "West", "place"),
        ("Fire in Bastrop. My mom lives just outside Austin", "Bastrop", "place"),
        ("Erdbeben in Köln. Ich wohne etwa 20 km nördlich von Berlin", "Köln", "place"),
        (
            "I live 9 miles south of Dallas, Texas and it floods",
            "9 miles south of Dallas",
            "offset",
        ),
        ("I'm 5 km E of Waco. Fire 9 miles south of Dallas", "9 miles south of Dallas", "offset"),
        ("#Leeds crash between Leeds and York", "between Leeds and York", "between"),
        ("Quake 40km NE of Napier (39.2°S 177.2°E)", "39.2°S 177.2°E", "coordinates"),
    ],
)
def test_an_offset_yields_only_to_a_more_exact_spot_that_lies_there(linker, text, words, method):
    location = linker.link(text, locate=True).location
    assert (text[location.start : location.end], location.method) == (words, method)

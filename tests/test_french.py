import pytest

from mucoco_core.french import MOST_HINTS, Dictionary, headwords
from mucoco_core.pretrained import WEIGHTS

ENTRIES = (
    "pomme | apple\npomme de terre | potato\npierre | stone\nœuf | egg\nmai | May\n"
    "montre | watch\nmontrer | show\nlaisser tomber | drop\nd'habitude | usually\n"
)


@pytest.fixture
def dictionary(tmp_path):
    (tmp_path / "french.txt").write_text(ENTRIES, "utf-8")
    return Dictionary.load(tmp_path)


@pytest.mark.parametrize(
    "text, hinted",
    [
        ("Des pommes de terre.", "Des pommes de terre = potato |."),
        ("Une pomme, de terre.", "Une pomme = apple |, de terre."),
        ("Ils montrent ma montre", "Ils montrent = show | ma montre = watch |"),
        ("D’habitude, l'oeuf", "D’habitude = usually |, l'oeuf = egg |"),
        ("J'ai laissé tomber !", "J'ai laissé tomber = drop | !"),
        ("Pierre arrive à 14h30.", "Pierre arrive à 14h30 = 2:30 p.m. |."),
        ("Des pommes de terres", "Des pommes de terres = potato |"),
        ("15h de vol, pendant 14h30", "15h de vol, pendant 14h30"),
        ("Mais c'est Pierre, avec İpek.", "Mais c'est Pierre, avec İpek."),
    ],
)
def test_a_hint_follows_the_longest_expression(dictionary, text, hinted):
    assert dictionary.annotate(text) == hinted


def test_a_long_text_has_only_so_many_hints(dictionary):
    assert dictionary.annotate("pomme " * 60).count("apple") == MOST_HINTS


@pytest.mark.parametrize(
    "form, headword",
    [("chevaux", "cheval"), ("mangeons", "manger"), ("rougissait", "rougir"),
     ("vendront", "vendre"), ("peureuses", "peureux"), ("gentilles", "gentil")],
)  # fmt: skip
def test_a_form_leads_to_its_headword(form, headword):
    assert headword in headwords(form)


def test_no_shipped_entry_hides_another():
    lines = (WEIGHTS / "french.txt").read_text("utf-8").splitlines()
    assert len(Dictionary.load(WEIGHTS).meanings) == len(lines)

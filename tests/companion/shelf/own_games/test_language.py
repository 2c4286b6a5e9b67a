import pytest

from companion.engine import Refused
from companion.shelf.own_games import folder
from companion.shelf.own_games.game import own_game
from companion.shelf.own_games.reading import read_game
from companion.tracker.aloud import aloud

FORMATS = {
    1: 'dice = "2d6"\n[[trigger]]\nsum = 7\nsay = "Sete [*] para {player}!"\nscore = 1',
    2: 'format = 2\ndice = "2d6"\n[[trigger]]\nwhen = "sum == 7"\nsay = "Sete [*] para {player}!"\npoints = 1',
}


@pytest.mark.parametrize("rest", FORMATS.values(), ids=FORMATS)
async def test_a_files_own_words_are_spoken_in_its_language_and_the_companions_in_english(evening, rest):
    folder.save(evening.data, "sete", f'title = "Sete"\nlanguage = " PT_br"\n{rest}')
    evening.start("sete", ["Ann", "Bo"])
    heard = []
    evening.tracker.listeners.append(lambda news: heard.extend(aloud(news)))
    evening.throw("3 4")
    assert [(utterance.text, utterance.language) for utterance in heard] == [
        ("Ann: 3, 4", "pt-BR"),
        ("Sete [*] para Ann!", "pt-BR"),
        ("Bo's turn.", "en"),
    ]


def test_a_file_that_names_none_is_english_and_a_wrong_code_is_explained():
    game = own_game("sete", read_game(f'title = "Sete"\n{FORMATS[1]}'))
    assert (game.language, game.phrases) == ("en", ())
    with pytest.raises(Refused, match=r'(?i)line 2.*"de" for German'):
        read_game(f'title = "Sete"\nlanguage = "German"\n{FORMATS[1]}')

"""Real speech, in Telegram's format, through a real Whisper model."""

import io
import shutil
import subprocess

import pytest

from bot.telegram.words import NOTICES

av = pytest.importorskip("av", reason='voice messages need an extra: pip install ".[voice]"')
pytestmark = pytest.mark.once

EN = NOTICES["en"]
PATIENCE_SECONDS = 300


def spoken(words, volume=100):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed (on Debian: apt install espeak-ng)")
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-a", str(volume), "-w", "words.wav", words], check=True)
    encoded = io.BytesIO()
    with av.open("words.wav") as source, av.open(encoded, "w", format="ogg") as target:
        stream = target.add_stream("libopus", 48000, layout="mono")
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    return encoded.getvalue()


async def test_speech_is_answered_and_anything_else_gets_advice(idle_bot, api, scripted):
    idle_bot.start(voice_model="openai/whisper-tiny")
    user = await idle_bot.regular(1)
    question = api.upload(spoken("What is the capital of France?"))
    for file in (question, api.upload(spoken("Hush", 0)), api.upload(b"not sound"), question | {"file_id": "gone"}):
        user.send(voice=file | {"duration": 3})
    user.send(voice=question | {"duration": 61})
    await idle_bot.settle(PATIENCE_SECONDS)

    (heard,) = scripted.asked
    assert "capital of france" in heard.lower()
    assert user.heard == [f"🎤 “{heard}”\n\nRe: {heard}", *[EN.unheard] * 3, EN.voice_too_long.format(seconds=60)]

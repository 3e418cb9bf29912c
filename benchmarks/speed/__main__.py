"""Times whole replies, decoding alone, and many chats at once. The contenders take turns at each question."""

import argparse
import asyncio
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from tqdm import tqdm
from transformers import AutoModelForCausalLM

from benchmarks.speed.gguf_file import write_gguf
from benchmarks.speed.peers import Guided, Llama, llama_server, timed
from benchmarks.speed.workloads import Job, workloads
from bot.installation import open_database
from bot.settings import Settings
from engine.answer.answerer import Planning, worded
from engine.decoding.chat_model import ChatModel, Written
from engine.decoding.rules import DECODINGS, plain
from engine.encoder import Encoder
from engine.hardware import CPU_MODEL, Hardware
from engine.local import LocalEngine

CHATS = 16
MAX_PLAIN_TOKENS = 200
DUAL = DECODINGS["counterfactual"]

Times = dict[str, dict[str, list[float]]]  # workload → contender → seconds


class Recording(ChatModel):
    """Notes what it was asked to write."""

    calls: list[tuple[tuple[Any, ...], dict[str, Any], Written]]

    def write(self, *arguments: Any, **options: Any) -> Written:
        self.calls.append((arguments, options, written := super().write(*arguments, **options)))
        return written


def fresh_model() -> ChatModel:
    """Each contender has a cache of its own, which never sees a question twice."""
    return ChatModel(CPU_MODEL, Hardware())


def ask(job: Job, model: ChatModel) -> None:
    engine = LocalEngine(job.planning, model, "counterfactual")
    asyncio.run(engine.answer(job.question))
    engine.close()


def ask_llama(job: Job, llama: Llama, model: ChatModel) -> None:
    llama.complete(model.prompt(job.plain_prompt), MAX_PLAIN_TOKENS)


def whole_replies(jobs: list[Job], llama: Llama) -> Times:
    model, times = fresh_model(), _no_times()
    for job in tqdm(jobs, "Whole replies", leave=False):
        times[job.workload]["Twinsay"].append(timed(partial(ask, job, model)))
        times[job.workload]["llama-server"].append(timed(partial(ask_llama, job, llama, model)))
    return times


def decoding_alone(jobs: list[Job], llama: Llama | None, guided: Guided | None) -> Times:
    """The peers get the prompt of Twinsay's first attempt, and write as many tokens."""
    recording, dual, single, times = Recording(CPU_MODEL, Hardware()), fresh_model(), fresh_model(), _no_times()
    for job in tqdm(jobs, "Decoding", leave=False):
        recording.calls = []
        worded(recording, DUAL, job.question, job.planning.plans(job.question))
        for (factual, counterfactual, rule, likely), options, written in recording.calls[:1]:
            prompt, tokens = dual.prompt(factual), written.tokens + 1
            runs: dict[str, Callable[[], object]] = {
                "Twinsay": partial(dual.write, factual, counterfactual, rule, likely, **options),
                "Twinsay, plain": partial(single.write, factual, counterfactual, plain, likely, **options),
            }
            if llama:
                runs["llama-server"] = partial(llama.complete, prompt, tokens, exactly=True)
            if guided:  # the negative prompt leaves out the examples, since it can't cache them
                runs["transformers"] = partial(guided.complete, prompt, dual.prompt(counterfactual[-1:]), tokens)
            for contender, run in runs.items():
                times[job.workload][contender].append(timed(run))
    return times


def replies_a_second(jobs: list[Job], reply: Callable[[Job], None]) -> float:
    with ThreadPoolExecutor(CHATS) as chats:
        return len(jobs) / timed(lambda: list(chats.map(reply, jobs)))


def _no_times() -> Times:
    return defaultdict(lambda: defaultdict(list))


def report(title: str, times: Times) -> None:
    print(f"\n{title}: median, mean and 95th percentile in ms (times Twinsay's)")
    names = next(iter(times.values()))
    everything = {name: [seconds for row in times.values() for seconds in row[name]] for name in names}
    for workload, row in (times | {"All": everything}).items():
        figures = {name: np.array([np.median(s), np.mean(s), np.percentile(s, 95)]) for name, s in row.items()}
        for name, own in figures.items():
            cells = (
                f"{ms:6.0f} ({ratio:5.2f})" for ms, ratio in zip(own * 1000, own / figures["Twinsay"], strict=True)
            )
            print(f"{workload:26} {name:15}", *cells, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("llama_server", "world_home", "travel_home", "cases_folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--each", type=int, default=20, help="questions of each workload")
    parser.add_argument("--skip", type=int, default=0, help="lines at the start of each case file")
    given = parser.parse_args()
    with (
        open_database(Settings(home=given.world_home)) as world,
        open_database(Settings(home=given.travel_home)) as travel,
        TemporaryDirectory() as scratch,
    ):
        write_gguf(CPU_MODEL, gguf := Path(scratch) / "model.gguf")
        encoder = Encoder()
        jobs = workloads(
            Planning(world, encoder), Planning(travel, encoder), given.cases_folder, given.each, given.skip
        )
        with llama_server(given.llama_server, gguf, slots=1) as llama:
            report("A whole reply", whole_replies(jobs, llama))
            report("Decoding alone", decoding_alone(jobs, llama, None))
        guided = Guided(AutoModelForCausalLM.from_pretrained(CPU_MODEL, dtype="float32"))
        report("Decoding alone, every fifth question", decoding_alone(jobs[::5], None, guided))
        mixed, model = Random(0).sample(jobs, min(len(jobs), 3 * CHATS)), fresh_model()
        with llama_server(given.llama_server, gguf, slots=CHATS) as llama:
            ours = replies_a_second(mixed, partial(ask, model=model))
            theirs = replies_a_second(mixed, partial(ask_llama, llama=llama, model=model))
        print(f"\n{CHATS} chats at once: Twinsay {ours:.2f} replies a second, llama-server {theirs:.2f}")


if __name__ == "__main__":
    main()

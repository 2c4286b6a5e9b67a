"""`python -m vision.training`: measure or fine-tune on your own dice, or rebuild the models from a seed."""

import argparse
import logging
import sys
from pathlib import Path

from vision.reader import ModelError, Reader
from vision.training import saved
from vision.training.generator.tracer import NoCompiler


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m vision.training", description=__doc__)
    commands = parser.add_subparsers(required=True)
    measure = commands.add_parser("measure", help="score the reader on a folder from `camera --save`")
    tune = commands.add_parser("tune", help="fine-tune on such a folder, and score it before and after")
    for command in (measure, tune):
        command.add_argument("folder", type=Path)
        command.add_argument("--models", type=Path, help="the models to start from (default: those in use)")
    tune.add_argument("--out", type=Path, help="where the new models go (default: FOLDER/models)")
    tune.add_argument("--steps", type=int, default=400, help="for each net (default: 400)")
    tune.add_argument("--scenes", type=int, default=400, help="rendered scenes to mix in (default: 400)")
    rebuild = commands.add_parser("rebuild", help="render and train everything anew; run it again to carry on")
    rebuild.add_argument("work", type=Path, help="a folder for scenes and checkpoints; the models go in WORK/models")
    rebuild.add_argument("--seed", type=int, default=1)
    rebuild.add_argument("--photos", type=Path, help="a folder of labelled photographs to mix in")
    rebuild.add_argument("--grounds", type=Path, help="a folder of photographs with no dice, to render dice on")
    rebuild.add_argument("--effort", type=float, default=1.0, help="scenes and steps, as a multiple of the usual")
    rebuild.add_argument("--models", type=Path, help="models to train onward from (default: random weights)")
    measure.set_defaults(run=_measure)
    tune.set_defaults(run=_tune)
    rebuild.set_defaults(run=_rebuild)
    return parser


def _pictures(folder: Path) -> list[saved.Saved]:
    pictures, notes = saved.load(folder)
    for note in notes:
        print(note, file=sys.stderr)
    return pictures


def _report(title: str, reader: Reader, pictures: list[saved.Saved]) -> int:
    """Returns how many dice were right."""
    print(title)
    right = 0
    for confirmed, name in ((True, "confirmed by a person"), (False, "the reader's own, never corrected")):
        if outcomes := saved.measure(reader, [each for each in pictures if each.confirmed == confirmed]):
            print(f"  labels {name}: {saved.summary(outcomes)}")
            right += sum(each.right for each in outcomes)
    return right


def _measure(options: argparse.Namespace) -> None:
    pictures = _pictures(options.folder)
    _report(f"{len(pictures)} pictures", Reader(options.models), pictures)


def _tune(options: argparse.Namespace) -> None:
    pictures, reader, out = _pictures(options.folder), Reader(options.models), options.out or options.folder / "models"
    held_out, studied = [each for each in pictures if each.held_out], [each for each in pictures if not each.held_out]
    if not held_out or not studied:
        raise saved.FolderError(f"{len(pictures)} pictures are too few to tune on and to test on. Save 50 or more.")
    if out.resolve() == reader.networks.folder.resolve():
        raise saved.FolderError(f"{out} holds the models to start from. Name another folder with --out.")
    from vision.training.tune import tune

    before = _report(f"Before, on {len(held_out)} held-out pictures", reader, held_out)
    tune(reader, studied, out, steps=options.steps, scenes=options.scenes)
    after = _report(f"After tuning on the other {len(studied)}", Reader(out), held_out)
    if after > before:
        print(f"To use the new models, set DOUBLEDICE_MODELS={out.resolve()}")
    else:
        print(f"The new models, in {out}, read no more of these right. Keep the present ones, or save more pictures.")


def _rebuild(options: argparse.Namespace) -> None:
    from vision.training.rebuild import Recipe, rebuild

    rebuild(options.work, Recipe(options.seed, options.photos, options.grounds, options.effort), options.models)
    print(f"The models are in {options.work / 'models'}")


def main(arguments: list[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        options.run(options)
    except ModuleNotFoundError as error:
        sys.exit(f"Training needs {error.name}. Install it with: pip install 'doubledice[train]'")
    except (saved.FolderError, ModelError, NoCompiler, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

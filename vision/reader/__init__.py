"""One picture in, dice out."""

from vision.reader.networks import ModelError
from vision.reader.stages import Reader
from vision.reading import KINDS, Faces, Reading

__all__ = ["KINDS", "Faces", "ModelError", "Reader", "Reading"]

"""Pictures in, dice out; frames in, settled throws out; and how the model is made."""

"""A finished game in brief, from what is stored: how the lead changed, luck, the rarest roll and what came up."""

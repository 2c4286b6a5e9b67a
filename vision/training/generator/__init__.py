"""Ray-traced pictures of dice on tables, with exact labels. Needs a C compiler; reading pictures does not."""

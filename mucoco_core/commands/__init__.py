"""The commands of `mucoco`. Models and torch load only once the arguments have been checked."""

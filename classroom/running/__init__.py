"""Run students' notebooks where they can do no harm."""

"""How does it work?"""

from pathlib import Path

from dashboard.markup import use_styles
from dashboard.views.learn import assignments, page, reference
from dashboard.views.learn.lessons import LESSONS

use_styles(Path(page.__file__).with_suffix(".css"))
chosen = page.contents()
if chosen == "tasks":
    assignments.show_tasks()
elif chosen == "glossary":
    reference.show_glossary()
elif chosen == "methods":
    reference.show_methods()
else:
    page.show_lesson(LESSONS[chosen])

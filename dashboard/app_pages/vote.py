"""Which of our own options do we take?"""

from dashboard.views.vote.page import vote_page

vote_page()

"""Join: where an invitation's link leads."""

from dashboard.views.vote.phone import join_page

join_page()

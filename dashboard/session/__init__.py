"""One visitor: their settings and workspace, and the data, group and list that those stand for."""

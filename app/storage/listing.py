"""Searching and paging, alike for every collection."""

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Select, Table, or_

from scalerel.request.base import Text


class Listing(BaseModel):
    q: Text = Field("", description="Words that an item's name, or its catalogue's, must contain.")
    limit: int = Field(200, ge=1, le=5000)
    offset: int = Field(0, ge=0, le=10**9)

    def apply(self, query: Select, table: Table, *names: ColumnElement[str]) -> Select:
        """Narrow a query to the page that is asked for, newest first."""
        for word in self.q.split():
            found = (name.icontains(word, autoescape=True) for name in (table.c.name, *names))
            query = query.where(or_(table.c.id == word, *found))
        return query.order_by(table.c.created.desc()).limit(self.limit).offset(self.offset)


class JobListing(Listing):
    catalogue_id: Text | None = None


class FitListing(JobListing):
    standalone: bool = Field(False, description="Leave out the fits that belong to a comparison.")


class CampaignListing(JobListing):
    fit_id: Text | None = None

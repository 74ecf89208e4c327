package azuresim

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

const skipToken = "$skiptoken"

// page answers with one page of the resources that are shown. The token is the serial at which the page starts.
func (c *Cloud) page(req *request, resources []*resource, shown func(*resource) bool, render func(*resource) object) *reply {
	start := 0
	if req.query.Has(skipToken) {
		serial, err := strconv.ParseUint(req.query.Get(skipToken), 10, 64)
		if err != nil {
			return failure(http.StatusBadRequest, "InvalidSkipToken", "The skip token '%s' is invalid.", req.query.Get(skipToken))
		}
		start, _ = positionOf(resources, serial)
	}
	size, values := c.pageSize(req), array{}
	for i := start - 1; c.trouble.shiftingPages && i >= 0 && len(values) == 0; i-- {
		if shown(resources[i]) {
			size, values = size+1, append(values, c.trouble.strip(render(resources[i])))
		}
	}
	body := object{}
	for _, r := range resources[start:] {
		if !shown(r) {
			continue
		}
		if len(values) == size {
			body["nextLink"] = c.nextLink(req, r.serial)
			break
		}
		values = append(values, c.trouble.strip(render(r)))
	}
	body["value"] = values
	return respond(http.StatusOK, body)
}

func (c *Cloud) pageSize(req *request) int {
	if top, err := strconv.Atoi(req.query.Get("$top")); err == nil && top > 0 {
		return min(c.options.PageSize, top)
	}
	if c.kind(req.typ).isDNS() {
		return min(c.options.PageSize, 100)
	}
	return c.options.PageSize
}

func (c *Cloud) nextLink(req *request, serial uint64) string {
	query := maps.Clone(req.query)
	query.Set(skipToken, strconv.FormatUint(serial, 10))
	next := url.URL{Scheme: "https", Host: cmp.Or(c.trouble.pageHost, req.host), Path: req.id, RawQuery: query.Encode()}
	if c.trouble.rawNextLinks {
		next.RawQuery = strings.ReplaceAll(next.RawQuery, "+", " ")
	}
	return next.String()
}

// ShiftPages makes each page start with the last entry of the one before, as when a listing grows while it is read.
func (c *Cloud) ShiftPages() {
	c.arrange(func(t *trouble) { t.shiftingPages = true })
}

// EchoFiltersRaw leaves the spaces of a $filter unencoded in next links. A request that still has them is a 400.
func (c *Cloud) EchoFiltersRaw() {
	c.arrange(func(t *trouble) { t.rawNextLinks = true })
}

// LinkPagesTo makes next links name another host. The Cloud answers on any host, and its log tells them apart.
func (c *Cloud) LinkPagesTo(host string) {
	c.arrange(func(t *trouble) { t.pageHost = host })
}

// GarbleListings answers every listing of a type, or of TypeResources, with 200 and this body.
func (c *Cloud) GarbleListings(typ, body string) {
	c.arrange(func(t *trouble) { t.garbled[strings.ToLower(typ)] = body })
}

// EndlessListings gives every page of a type's listing, or of TypeResources, a fresh next link and this many made-up rows.
func (c *Cloud) EndlessListings(typ string, rows int) {
	c.arrange(func(t *trouble) { t.endless[strings.ToLower(typ)] = rows })
}

func (c *Cloud) endlessPage(req *request, rows int) *reply {
	typ, values := req.typ, make(array, rows)
	if req.listedType() == TypeResources {
		typ = TypeDisk
	}
	collection := req.subscription + "/resourceGroups/" + cmp.Or(req.groupName, "endless") + "/providers/" + typ
	if req.is(TypeGroup) {
		collection = req.id
	}
	for i := range values {
		name := "row-" + strconv.FormatUint(c.next(), 10)
		values[i] = object{"id": collection + "/" + name, "name": name, "type": typ, "location": defaultLocation}
	}
	return respond(http.StatusOK, object{"value": values, "nextLink": c.nextLink(req, c.next())})
}

package clusters

import (
	"cmp"
	"slices"
	"time"

	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// row is a cluster, with what tells it from its namesakes if the columns that are always shown do not.
type row struct {
	inventory.Summary
	distinction string
}

func newRows(summaries []inventory.Summary) []row {
	type appearance struct {
		name      string
		provider  inventory.Provider
		installer inventory.Installer
	}
	appearanceOf := func(c inventory.Cluster) appearance { return appearance{c.FullName(), c.Account.Provider, c.Installer} }
	alike := map[appearance][]inventory.Account{}
	for _, s := range summaries {
		alike[appearanceOf(s.Cluster)] = append(alike[appearanceOf(s.Cluster)], s.Cluster.Account)
	}
	rows := make([]row, len(summaries))
	for i, s := range summaries {
		own, distinction := s.Cluster.Account, ""
		for _, other := range alike[appearanceOf(s.Cluster)] {
			if other.ID != own.ID && (other.Name == own.Name || own.Name == "") {
				distinction = own.ID
			} else if other.ID != own.ID {
				distinction = cmp.Or(distinction, own.Name)
			}
		}
		if distinction != "" && s.Cluster.Group != "" {
			distinction += ", "
		}
		rows[i] = row{s, distinction + s.Cluster.Group}
	}
	return rows
}

func (r row) label() string {
	if r.distinction == "" {
		return r.Cluster.FullName()
	}
	return r.Cluster.FullName() + " (" + r.distinction + ")"
}

func (r row) count(n int) string {
	if !r.Counted() {
		return "…"
	}
	return text.Number(n)
}

type column struct {
	title   string
	cell    func(row) string // painted
	numeric bool
	// spare columns are left out of a narrow terminal, the highest number first.
	spare int
	width int
}

const (
	columnGap      = 2
	maxColumnWidth = 24
	// roomForNames is the width up to which names matter more than a spare column.
	roomForNames = 32
)

// table is the columns after the name, fitted to a width.
type table struct {
	width, nameWidth int
	columns          []column
}

func newTable(rows []row, width int) table {
	t := table{width: width, nameWidth: len("NAME"), columns: []column{
		{title: "CLOUD", cell: func(r row) string { return style.Plain.Paint(string(r.Cluster.Account.Provider)) }},
		{title: "ACCOUNT", spare: 3, cell: func(r row) string { return style.Dim.Paint(cmp.Or(r.Cluster.Account.Name, r.Cluster.Account.ID)) }},
		{title: "INSTALLER", cell: func(r row) string { return style.Plain.Paint(r.Cluster.Installer.Label) }},
		{title: "LOCATION", spare: 1, cell: func(r row) string { return style.Dim.Paint(r.Location) }},
		{title: "AGE", numeric: true, cell: func(r row) string { return text.Age(r.Created, time.Now()) }},
		{title: "MACHINES", numeric: true, cell: machines},
		{title: "RESOURCES", numeric: true, spare: 2, cell: func(r row) string { return r.count(r.Resources) }},
	}}
	for _, r := range rows {
		t.nameWidth = max(t.nameWidth, style.Width(text.Safe(r.label())))
	}
	room := width - 3
	for i := range t.columns {
		c := &t.columns[i]
		c.width = len(c.title)
		for _, r := range rows {
			c.width = max(c.width, min(style.Width(c.cell(r)), maxColumnWidth))
		}
		room -= c.width + columnGap
	}
	for spare := 3; spare > 0 && room < min(t.nameWidth, roomForNames); spare-- {
		i := slices.IndexFunc(t.columns, func(c column) bool { return c.spare == spare })
		room += t.columns[i].width + columnGap
		t.columns = slices.Delete(t.columns, i, i+1)
	}
	t.nameWidth = min(room, t.nameWidth+roomForNames/2)
	return t
}

func machines(r row) string {
	if r.OnlyLeftovers() {
		return style.Warning.Paint("leftovers")
	}
	return r.count(r.Machines)
}

func (t table) titles() string {
	return t.line(style.Dim.Paint("NAME"), func(c column) string { return style.Dim.Paint(c.title) })
}

func (t table) row(r row) string {
	return t.line(style.Elide(r.label(), t.nameWidth), func(c column) string { return c.cell(r) })
}

func (t table) line(name string, cell func(column) string) string {
	line := "  " + style.Fit(name, t.nameWidth)
	for _, c := range t.columns {
		value := cell(c)
		if c.numeric {
			value = style.Spaces(c.width-style.Width(value)) + value
		}
		line += style.Spaces(columnGap) + style.Fit(value, c.width)
	}
	return line
}

package scwsim

import (
	"cmp"
	"net/http"
)

// creation holds the fields of the POST bodies that the simulator takes.
type creation struct {
	Name         string
	Tags         []string
	Project      string
	ProjectID    string               `json:"project_id"`
	PublicIPs    []string             `json:"public_ips"`
	FromEmpty    struct{ Size int64 } `json:"from_empty"`
	VolumeID     string               `json:"volume_id"`
	VolumeType   VolumeType           `json:"volume_type"`
	IOPS         int                  `json:"perf_iops"`
	BaseSnapshot string               `json:"base_snapshot"`
	FromSnapshot struct {
		ID string `json:"snapshot_id"`
	} `json:"from_snapshot"`
}

// create makes a flexible IP, a stopped server with an SBS root, a volume, a snapshot, or a load balancer with a new IP.
func (c *Cloud) create(r call) reply {
	var body creation
	if !r.decode(&body) {
		return malformedBody
	}
	at := Place{Project: cmp.Or(body.Project, body.ProjectID), Zone: r.locality}
	if _, ok := find[*project](c, at.Project); !ok {
		return notFound(projectKind, at.Project)
	}
	if body.FromSnapshot.ID != "" || body.BaseSnapshot != "" {
		return c.createFromSnapshot(r, at, body)
	}
	switch r.kind {
	case blockSnapKind, instanceSnapKind:
		return c.createSnapshot(r, at, body)
	case serverIPKind:
		return c.created(c.addServerIP(at, body.Tags...))
	case serverKind:
		return c.createServer(at, body)
	case blockVolumeKind:
		return c.created(c.addVolume(VolumeOptions{Place: at, Name: body.Name, Tags: body.Tags, SizeGB: body.FromEmpty.Size / gigabyte}))
	case lbKind:
		return c.created(c.addLB(LBOptions{Place: at, Name: body.Name, Tags: body.Tags}))
	}
	return methodNotAllowed
}

func (c *Cloud) createServer(at Place, body creation) reply {
	var ip *serverIP
	for _, id := range body.PublicIPs {
		var ok bool
		if ip, ok = find[*serverIP](c, id); !ok {
			return notFound(serverIPKind, id)
		}
	}
	s := c.addServer(ServerOptions{Place: at, Name: body.Name, Tags: body.Tags, State: Stopped, NoPublicIP: true})
	if ip != nil {
		s.ip, ip.server = ip, s
	}
	return c.created(s)
}

const localImagesPath = "/marketplace/v2/local-images"

// localImages is the public catalogue, in which the SDK looks up an image's label before it creates a server.
func localImages(req *http.Request) reply {
	query := req.URL.Query()
	return success(object{"total_count": 1, "local_images": []object{{
		"id": "1a9e0000-0000-4000-8000-000000000000", "label": query.Get("image_label"), "zone": query.Get("zone"),
		"arch": "x86_64", "type": "instance_sbs", "compatible_commercial_types": []string{"PLAY2-PICO", "PRO2-S"},
	}}})
}

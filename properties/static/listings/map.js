// The map of listings and suburbs. The server clusters and shades; this draws, and reports what the user sets by hand.

(() => {
  const AUSTRALIA = { south: -43.7, north: -10.5, west: 113, east: 154 };
  const CLIENT = location.pathname.match(/^\/for\/\w+/)?.[0] ?? "";
  const CLUSTER_PIXELS = 48;
  const SETTLE_MS = 150;
  const SIDES = [0, -12, 12, -24, 24].flatMap((down) => [["right", [16, down]], ["left", [-16, down]]]);
  const OSM_CREDIT = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors';

  const element = (tag, properties = {}, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const within = (value, limit) => Math.max(-limit, Math.min(limit, value)).toFixed(5);

  class MapPanel {
    constructor(root) {
      this.root = root;
      this.form = root.querySelector("form");
      this.requests = {};
      this.towns = [];
      this.stored = `/map/filters?client=${root.dataset.client}`;
      const canvas = root.querySelector(".map");
      this.map = L.map(canvas, { minZoom: 3, maxZoom: 18, zoomSnap: 0.5, trackResize: false });
      this.map.attributionControl.setPrefix(false).addAttribution("Places: GeoNames. Boundaries: ABS");
      this.layers = Object.fromEntries(["towns", "suburbs", "highlights", "marks"].map((name) => [name, L.layerGroup().addTo(this.map)]));
      this.addTiles(root.dataset.tiles);

      this.map.on("moveend", () => this.changed(!this.steering));
      this.form.addEventListener("change", () => this.changed(true));
      this.form.addEventListener("submit", (event) => event.preventDefault());
      root.querySelector("[data-clear]").addEventListener("click", () => this.clear());
      root.querySelector("[data-search-live]")?.addEventListener("click", () => this.searchLive());
      new ResizeObserver(() => this.fit()).observe(canvas);
      this.follow();
    }

    // Towns stand in for tiles until one has loaded.
    addTiles(url) {
      if (!url) return;
      const tiles = L.tileLayer(url, { attribution: url.includes("openstreetmap") ? OSM_CREDIT : "" }).addTo(this.map);
      tiles.once("tileload", () => {
        this.tiled = true;
        this.layers.towns.clearLayers();
      });
    }

    // Gives nothing if the request failed, or a later one of its kind has replaced it.
    async ask(kind, url, options = {}) {
      this.requests[kind]?.abort();
      const { signal } = (this.requests[kind] = new AbortController());
      try {
        const response = await fetch(CLIENT + url, { signal, ...options });
        if (response.redirected) return this.complain("You have been signed out. Reload the page to sign in again.");
        if (!response.ok) return this.complain(response.status === 400 ? await response.text() : "The map could not be loaded. Move it to try again.");
        return await (response.headers.get("Content-Type").includes("json") ? response.json() : response.text());
      } catch {
        if (!signal.aborted) this.complain("Propure cannot be reached. Move the map to try again.");
      }
    }

    complain(text) {
      Object.assign(this.root.querySelector("[data-problem]"), { textContent: text, hidden: !text });
    }

    async follow() {
      const view = await this.ask("follow", this.stored);
      if (!view && this.wanted) return;
      this.byHand = false;
      this.fill(view ?? {});
      this.wanted = view?.south === undefined ? AUSTRALIA : view;
      this.fit();
    }

    fill(view) {
      for (const field of this.form.querySelectorAll("[name]")) {
        const value = view[field.name] ?? field.dataset.default ?? "";
        field.value = field.name.endsWith("price") ? value.toLocaleString("en-AU") : value;
      }
      this.layers.highlights.clearLayers();
      for (const { name, at } of view.highlight ?? []) {
        L.circleMarker(at, { radius: 14, className: "highlight", interactive: false })
          .bindTooltip(element("span", {}, name), { permanent: true, direction: "right" })
          .addTo(this.layers.highlights);
      }
    }

    // A map in a hidden tab has no size, so it goes where it was sent once it is shown.
    fit() {
      if (!this.wanted || !this.map.getContainer().clientWidth) return;
      const { south, north, west, east } = this.wanted;
      this.steering = true;
      this.map.invalidateSize({ animate: false });
      this.map.fitBounds([[south, west], [north, east]], { animate: false, padding: this.wanted.set_by === "agent" ? [40, 20] : [0, 0], maxZoom: this.wanted.zoom ?? 15 });
      this.steering = false;
      this.placed = true;
      this.changed(false);
    }

    view() {
      const box = this.map.getBounds();
      const [south, north] = [within(box.getSouth(), 90), within(box.getNorth(), 90)];
      return { south, north, west: within(box.getWest(), 180), east: within(box.getEast(), 180) };
    }

    query(extra = {}) {
      return new URLSearchParams({ ...Object.fromEntries(new FormData(this.form)), ...this.view(), zoom: Math.round(this.map.getZoom()), ...extra });
    }

    changed(byHand) {
      if (!this.placed) return;
      if (byHand) this.wanted = { ...this.view(), zoom: this.map.getZoom() };
      this.byHand ||= byHand;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.refresh(), SETTLE_MS);
    }

    save(extra) {
      this.byHand = false;
      const headers = { "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content };
      return this.ask("save", this.stored, { method: "POST", body: this.query(extra), headers });
    }

    clear() {
      this.fill({});
      this.save({ clear: "yes" });
      this.changed(false);
    }

    refresh() {
      this.complain("");
      if (this.byHand) this.save();
      this.ask("listings", `/map/listings?${this.query()}`).then((found) => found && this.drawListings(found));
      this.ask("suburbs", `/map/suburbs?${this.query()}`).then((found) => found && this.drawBackdrop(found));
    }

    drawListings({ marks, list }) {
      this.root.querySelector("[data-list]").innerHTML = list;
      this.layers.marks.clearLayers();
      for (const { latitude, longitude, count, more, id, stacked } of marks) {
        const at = [latitude, longitude];
        const label = `${count.toLocaleString("en-AU")}${more ? "+" : ""}`;
        const size = id ? 18 : 24 + 4 * label.length;
        const className = id ? "pin" : `cluster ${count >= 100 ? "large" : count >= 10 ? "medium" : ""}`;
        const icon = L.divIcon({ className, iconSize: [size, size], html: id ? "" : label });
        const open = () => (id ? this.openListing(id, at) : this.openCluster(label, at, stacked));
        L.marker(at, { icon, title: id ? "A listing" : `${label} listings` })
          .on("click", open)
          .on("keypress", ({ originalEvent }) => originalEvent.key === "Enter" && open())
          .addTo(this.layers.marks);
      }
      this.placeNames();
    }

    async openListing(id, at) {
      const line = await this.ask("pin", `/listings/${id}/pin`);
      if (line) this.map.openPopup(line, at, { minWidth: 200 });
    }

    openCluster(label, at, stacked) {
      if (!stacked && this.map.getZoom() < 16) return this.map.setView(at, this.map.getZoom() + 2);
      const [centre, reach] = [this.map.latLngToLayerPoint(at), stacked ? 2 : CLUSTER_PIXELS];
      const [low, high] = [[-reach, reach], [reach, -reach]].map((step) => this.map.layerPointToLatLng(centre.add(step)));
      const spot = this.query({ south: low.lat, west: low.lng, north: high.lat, east: high.lng, sort: "price" });
      const link = element("a", { href: `${CLIENT}/listings?${spot}` }, "List them all");
      this.map.openPopup(element("div", {}, `${label} listings share this spot. `, link), at);
    }

    drawBackdrop({ shapes, suburbs, towns, title, legend }) {
      const radius = Math.max(3, Math.min(16, (this.map.getZoom() - 6) * 1.7));
      this.layers.suburbs.clearLayers();
      this.layers.towns.clearLayers();
      const add = (layer, { name, url, lines }) => {
        const heading = () => (url ? element("a", { href: CLIENT + url }, name) : element("strong", {}, name));
        const popup = () => element("div", {}, heading(), ...lines.map((line) => element("div", {}, line)));
        layer.on("click", ({ latlng }) => this.map.openPopup(popup(), latlng)).addTo(this.layers.suburbs);
      };
      for (const shape of shapes) {
        add(L.polygon(L.GeoJSON.coordsToLatLngs(JSON.parse(shape.outline), 2), { className: `boundary shade-${shape.shade}` }), shape);
      }
      if (!this.tiled) this.drawTowns(towns);
      for (const suburb of suburbs) add(L.circleMarker(suburb.at, { radius, className: `suburb shade-${suburb.shade}` }), suburb);
      this.placeNames();
      const swatches = legend.map((words, shade) => element("li", {}, element("span", { className: `swatch shade-${shade}` }), words));
      this.root.querySelector("[data-legend]").replaceChildren(element("li", {}, title), ...swatches);
    }

    // A name shows only where it is whole and covers nothing, so zooming in brings back the rest. A ring's name may
    // take any side of it, and comes before the towns'.
    placeNames() {
      const canvas = this.map.getContainer();
      const boxOf = (each) => each.getBoundingClientRect();
      const frame = boxOf(canvas);
      const taken = [...canvas.querySelectorAll(".leaflet-control, .pin, .cluster")].map(boxOf);
      const whole = (box) => box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
      const clear = (box) => taken.every((other) => box.right < other.left || box.left > other.right || box.bottom < other.top || box.top > other.bottom);
      const showIfRoom = (name) => {
        const box = boxOf(name);
        const room = whole(box) && clear(box);
        name.classList.toggle("crowded-out", !room);
        if (room) taken.push(box);
        return room;
      };
      this.layers.highlights.eachLayer((ring) => {
        const name = ring.bringToFront().getTooltip();
        SIDES.some(([direction, offset]) => {
          Object.assign(name.options, { direction, offset });
          name.update();
          return showIfRoom(name.getElement());
        });
      });
      taken.push(...[...canvas.querySelectorAll("path.highlight")].map(boxOf));
      canvas.querySelectorAll(".town-name > span").forEach(showIfRoom);
    }

    // The largest come first, and a name is written only where there is room for it.
    drawTowns(towns) {
      const [taken, size] = [[], this.map.getSize()];
      for (const { name, latitude, longitude } of towns) {
        const at = [latitude, longitude];
        const point = this.map.latLngToContainerPoint(at);
        L.circleMarker(at, { radius: 2, className: "town", interactive: false }).addTo(this.layers.towns);
        if (Math.min(point.x, size.x - point.x) < 3.5 * name.length || point.y > size.y - 26) continue;
        if (taken.some((other) => Math.abs(other.x - point.x) < 110 && Math.abs(other.y - point.y) < 45)) continue;
        taken.push(point);
        const icon = L.divIcon({ className: "town-name", iconSize: [140, 16], iconAnchor: [70, -8], html: element("span", {}, name) });
        L.marker(at, { icon, interactive: false, keyboard: false, zIndexOffset: -1000 }).addTo(this.layers.towns);
      }
    }

    async searchLive() {
      const shelf = this.root.querySelector("[data-live]");
      shelf.textContent = "Searching Domain…";
      shelf.innerHTML = (await this.ask("live", `/map/domain?${this.query()}`)) ?? "";
    }
  }

  const panels = () => [...document.querySelectorAll("[data-map]")].map((root) => (root.panel ??= new MapPanel(root)));
  panels();
  document.addEventListener("htmx:after:settle", panels);
  document.body.addEventListener("changed:filters", () => panels().forEach((panel) => panel.follow()));
  document.body.addEventListener("changed:listings", () => panels().forEach((panel) => panel.changed(false)));
})();

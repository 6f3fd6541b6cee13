import type { Me } from '@twinseal/server/api/access';
import L from 'leaflet';
import classes from './MapView.module.css';
import type { Ring } from './world.ts';

/** Leaflet reads strings as HTML, so anything that a user wrote goes to it as an element. */
export function asText(text: string): HTMLElement {
  const span = document.createElement('span');
  span.textContent = text;
  return span;
}

/** Squared paper with coordinates, so that the map needs no tile server. */
class Graticule extends L.GridLayer {
  protected override createTile(tile: L.Coords): HTMLElement {
    const square = document.createElement('div');
    const { lat, lng } = this._map.unproject(tile.scaleBy(this.getTileSize()), tile.z);
    const digits = Math.max(0, Math.floor(tile.z / 3) - 1);
    square.className = classes.grid ?? '';
    square.dataset.corner = `${lat.toFixed(digits)}°, ${lng.toFixed(digits)}°`;
    return square;
  }
}

/** Closer than this, a coast at 1:110 million would put a harbour's devices out at sea. */
const MAX_OUTLINE_ZOOM = 7;
const SVG = 'http://www.w3.org/2000/svg';

/** A small world with a dot on the place that the map shows. */
function locator(map: L.Map, countries: Ring[]): L.Control {
  const picture = document.createElementNS(SVG, 'svg');
  const land = picture.appendChild(document.createElementNS(SVG, 'path'));
  const dot = picture.appendChild(document.createElementNS(SVG, 'circle'));
  picture.setAttribute('viewBox', '-180 -85 360 150');
  const outline = (ring: Ring): string => `M${ring.map(([north, east]) => `${east} ${-north}`).join('L')}Z`;
  land.setAttribute('d', countries.map(outline).join(''));
  dot.setAttribute('r', '7');
  function place(): void {
    const { lat, lng } = map.getCenter().wrap();
    dot.setAttribute('transform', `translate(${lng} ${-lat})`);
  }
  place();
  map.on('move', place);
  const holder = L.DomUtil.create('div', classes.locator);
  holder.append(picture);
  return Object.assign(new L.Control({ position: 'bottomright' }), { onAdd: () => holder });
}

async function addWorld(map: L.Map): Promise<void> {
  let isRemoved = false;
  map.on('unload', () => {
    isRemoved = true;
  });
  const { COUNTRIES } = await import('./world.ts');
  if (isRemoved) return;
  map.createPane('world').style.zIndex = '100';
  const style = { pane: 'world', className: classes.land, interactive: false };
  const land = L.layerGroup(COUNTRIES.map((ring) => L.polygon(ring, style)));
  const inset = locator(map, COUNTRIES);
  function choose(): void {
    const [shown, hidden] = map.getZoom() > MAX_OUTLINE_ZOOM ? [inset, land] : [land, inset];
    hidden.remove();
    shown.addTo(map);
  }
  choose();
  map.on('zoomend', choose);
}

export function addBackdrop(map: L.Map, tileUrl: Me['server']['mapTileUrl'], attribution = ''): void {
  L.control.scale({ imperial: false }).addTo(map);
  new Graticule().addTo(map);
  if (!tileUrl) {
    // The map is of use without its outline too.
    addWorld(map).catch(() => undefined);
    return;
  }
  L.tileLayer(tileUrl, { maxZoom: 19 }).addTo(map);
  L.control.attribution({ prefix: false }).addAttribution(asText(attribution).innerHTML).addTo(map);
}

import type { Me } from '@twinseal/server/api/access';
import L from 'leaflet';
import classes from './Map.module.css';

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

export function addBackdrop(map: L.Map, tileUrl: Me['server']['mapTileUrl'], attribution = ''): void {
  L.control.scale({ imperial: false }).addTo(map);
  new Graticule().addTo(map);
  if (!tileUrl) return;
  L.tileLayer(tileUrl, { maxZoom: 19 }).addTo(map);
  L.control.attribution({ prefix: false }).addAttribution(asText(attribution).innerHTML).addTo(map);
}

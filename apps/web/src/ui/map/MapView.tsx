import 'leaflet/dist/leaflet.css';
import type { Position } from '@twinseal/server/api/fleet';
import L from 'leaflet';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { STATUS_LOOKS } from '../Status.tsx';
import type { Tone } from '../Tag.tsx';
import { addBackdrop, asText } from './backdrop.ts';
import classes from './MapView.module.css';

export type Trail = [latitude: number, longitude: number][];

/** It has the colour of its status, or a tone of its own. */
type Dot = Omit<Position, 'status'> & (Pick<Position, 'status'> | { tone: Tone });

export interface MapViewProps {
  backdrop: { mapTileUrl?: string; mapAttribution?: string };
  positions: Dot[];
  /** The things whose names are drawn. */
  named: string[];
  trails?: Trail[];
  /** The map moves to show these whenever the array is a new one. */
  fit: Dot[];
  /** While all of these are in view, the map moves to keep them there. */
  follow: Dot[];
  /** It is one part of a page, which the mouse wheel must scroll. */
  embedded?: boolean;
  onPick?: (thingId: string) => void;
  /** With `west,south,east,north`. */
  onMove?: (bounds: string) => void;
}

const spot = ({ latitude, longitude }: Dot): L.LatLngTuple => [latitude, longitude];

const PADDING: L.PointTuple = [48, 48];

function boundsOf(map: L.Map): string {
  const view = map.getBounds().pad(0.1);
  const within = (value: number, limit: number): string =>
    Math.max(-limit, Math.min(limit, value)).toFixed(5);
  return [
    within(view.getWest(), 180),
    within(view.getSouth(), 90),
    within(view.getEast(), 180),
    within(view.getNorth(), 90),
  ].join();
}

export function MapView(props: MapViewProps): ReactNode {
  const { positions, named, trails, fit, follow, embedded, onPick, onMove } = props;
  const { mapTileUrl, mapAttribution } = props.backdrop;
  const [holder, setHolder] = useState<HTMLElement | null>(null);
  const [map, setMap] = useState<L.Map>();
  const namedText = JSON.stringify(named);
  const picked = useEffectEvent((thingId: string) => onPick?.(thingId));
  const moved = useEffectEvent((bounds: string) => onMove?.(bounds));

  useEffect(() => {
    if (!holder) return;
    // Leaflet's zoom animation throws if the map is removed while it runs.
    const made = L.map(holder, {
      attributionControl: false,
      zoomAnimation: false,
      fadeAnimation: false,
      center: [20, 0],
      zoom: 2,
      maxZoom: 19,
      minZoom: 1,
      worldCopyJump: true,
      scrollWheelZoom: !embedded,
    });
    addBackdrop(made, mapTileUrl, mapAttribution);
    made.on('moveend', () => moved(boundsOf(made)));
    setMap(made);
    return () => void made.remove();
  }, [holder, mapTileUrl, mapAttribution, embedded]);

  useEffect(() => {
    map?.invalidateSize();
    if (fit.length > 0) map?.fitBounds(fit.map(spot), { padding: PADDING, maxZoom: 16, animate: false });
  }, [map, fit]);

  const followed = useRef(follow);
  useEffect(() => {
    if (!map) return;
    const isInView = (position: Dot): boolean => map.getBounds().contains(spot(position));
    const hasLost = followed.current.every(isInView) && !follow.every(isInView);
    followed.current = follow;
    if (hasLost)
      map.fitBounds(follow.map(spot), { padding: PADDING, maxZoom: map.getZoom(), animate: false });
  }, [map, follow]);

  useEffect(() => {
    if (!map || !trails) return;
    const lines = L.polyline(trails, { className: classes.trail, interactive: false })
      .addTo(map)
      .bringToBack();
    return () => void lines.remove();
  }, [map, trails]);

  useEffect(() => {
    if (!map) return;
    const labelled: string[] = JSON.parse(namedText);
    const dots = positions.map((position) => {
      const dot = L.circleMarker(spot(position), { radius: 7, className: classes.dot }).addTo(map);
      dot
        .getElement()
        ?.setAttribute('data-tone', 'tone' in position ? position.tone : STATUS_LOOKS[position.status].tone);
      return dot
        .bindTooltip(() => asText(position.name ?? position.thingId), {
          direction: 'top',
          permanent: labelled.includes(position.thingId),
        })
        .on('click', () => picked(position.thingId));
    });
    return () => {
      for (const dot of dots) dot.remove();
    };
  }, [map, positions, namedText]);

  return <section ref={setHolder} className={classes.map} aria-label="Map" />;
}

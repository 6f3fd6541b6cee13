import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Picture } from '@twinseal/server/api/boards';
import { readAnswer, request, urlOf } from '../../lib/api.ts';
import type { Screen } from './screen.ts';

const MAX_FILE_BYTES = 50 * 2 ** 20;
const LONGEST_SIDE = 2560;
/** A drawing stays a sharp PNG. A photo would be larger than this, and becomes a JPEG. */
const MAX_PNG_BYTES = 2 ** 20;
const RETRY_MS = 30_000;
const PAPER_BRIGHTNESS = 200;

/** In an image element no script runs, an SVG's included, and a photo is turned as its camera noted. */
async function decode(file: Blob): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  await image.decode();
  return image;
}

function onPaper(image: HTMLImageElement, width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(Math.ceil(width), Math.ceil(height)).getContext('2d');
  if (!context) throw new Error('This browser cannot draw pictures.');
  context.fillStyle = 'white';
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, context.canvas.width, context.canvas.height);
  return context;
}

/** Only its pixels leave this browser, at a size for a screen: not a photo's position, nor an SVG's code. */
export async function uploadPicture(file: File): Promise<Picture> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`A picture may have ${MAX_FILE_BYTES / 2 ** 20} MB.`);
  const image = await decode(file).catch(() => {
    throw new Error(
      'This browser cannot read that file as a picture. Save it as PNG or JPEG first; a PDF, TIFF or HEIC needs that.',
    );
  });
  const { naturalWidth: width, naturalHeight: height } = image;
  const fitting = LONGEST_SIDE / Math.max(width, height);
  const scale = file.type === 'image/svg+xml' ? fitting : Math.min(1, fitting);
  const { canvas } = onPaper(image, width * scale, height * scale);
  const png = await canvas.convertToBlob();
  const body =
    png.size <= MAX_PNG_BYTES ? png : await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
  const response = await request(urlOf('POST', '/api/fleet/board-pictures'), { method: 'POST', body });
  return readAnswer<'POST', '/api/fleet/board-pictures'>(response);
}

export interface LoadedPicture {
  source: string;
  /** Width over height. */
  shape: number;
  /** Mostly white, so that a dark theme may invert it. */
  isDrawing: boolean;
}

/** Fetched by script, since a wall screen's secret must travel in a header. */
export function usePicture(id: string, wall: Screen['wall']): UseQueryResult<LoadedPicture> {
  return useQuery({
    queryKey: ['picture', id],
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: ({ state }) => state.error !== null && RETRY_MS,
    async queryFn({ signal }) {
      const path = { id };
      const url = wall
        ? urlOf('GET', '/api/fleet/wall/pictures/{id}', { path })
        : urlOf('GET', '/api/fleet/board-pictures/{id}', { path });
      const image = await decode(await (await request(url, { headers: wall?.headers, signal })).blob());
      const [red = 0, green = 0, blue = 0] = onPaper(image, 1, 1).getImageData(0, 0, 1, 1).data;
      const shape = image.naturalWidth / image.naturalHeight;
      return { source: image.src, shape, isDrawing: Math.min(red, green, blue) > PAPER_BRIGHTNESS };
    },
  });
}

import { createTheme, type MantineColorsTuple } from '@mantine/core';

function shades(...colors: MantineColorsTuple): MantineColorsTuple {
  return colors;
}

// Components are named by key, not imported, so that each stays in the chunk that uses it.
// biome-ignore format: one scale a line
export const theme = createTheme({
  primaryColor: 'petrol',
  primaryShade: 7,
  colors: {
    petrol: shades('#e8f5f4', '#d2ebe9', '#a6d8d5', '#7ccbc6', '#56bab5', '#329f9c', '#198583', '#0f6e6e', '#0b5a5b', '#084546'),
    gray: shades('#faf9f6', '#f2f0ea', '#e8e5dd', '#dedad0', '#cbc6ba', '#a5a197', '#66675f', '#4c4f4b', '#333836', '#1c2423'),
    dark: shades('#e4ebe9', '#c2cecc', '#9aaaa8', '#708381', '#304144', '#263639', '#1c2a2d', '#152124', '#0e181a', '#091113'),
    red: shades('#fdefec', '#fadbd5', '#f5b8ad', '#ff9c8c', '#f5806d', '#e05a45', '#cb4330', '#b53523', '#992a1b', '#7a2014'),
  },
  black: '#1c2423',
  fontFamily: '"Instrument Sans", system-ui, sans-serif',
  fontFamilyMonospace: '"JetBrains Mono", ui-monospace, monospace',
  headings: { fontWeight: '600' },
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  components: {
    Modal: {
      defaultProps: {
        centered: true,
        padding: 'lg',
        radius: 'lg',
        closeButtonProps: { 'aria-label': 'Close' },
        overlayProps: { backgroundOpacity: 0.5, blur: 2 },
      },
      styles: { title: { fontWeight: 600, fontSize: '1.125rem', overflowWrap: 'anywhere' } },
    },
    Table: { defaultProps: { verticalSpacing: 'xs', horizontalSpacing: 'md' } },
    Anchor: { defaultProps: { inherit: true } },
  },
});

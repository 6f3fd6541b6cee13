export { BoardPage } from './BoardPage.tsx';
export { BoardsPage } from './BoardsPage.tsx';
export { WallPage } from './WallPage.tsx';

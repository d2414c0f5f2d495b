export const K = { sem: 0.6, cover: 0.3, single: 0.45, alone: 0.4, cut: 0.3 };

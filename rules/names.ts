// The names of the built-in rules that the application treats specially.

export const EXTRACT = 'extract';
export const OCR = 'ocr';
export const COMBINE = 'combine';
export const MODEL = 'model';
export const SUGGEST = 'suggest';

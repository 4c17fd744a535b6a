// What a dry run and a build say of the language model.

export interface ModelForecast {
  /** How many requests the build will send, unless a host fails or finds a piece too long. */
  readonly requests: number;
  /** An estimate of the tokens in them, the topics included. */
  readonly tokens: number;
  /** Further requests that `maxRequests` leaves for later builds. Absent if there are none. */
  readonly later?: number;
  /** Comments whose requests are not counted, because their files have yet to be read. Absent if there are none. */
  readonly unread?: number;
}

export interface ModelReport extends Pick<ModelForecast, 'requests' | 'tokens'> {
  /** Excerpts in this build's answers that were dropped because the comment does not have the quote. */
  readonly droppedQuotes: number;
  /** Those that were dropped because the outline does not have the topic. */
  readonly unknownTopics: number;
  /** Comments that `maxRequests` left for a later build. */
  readonly waiting: number;
}

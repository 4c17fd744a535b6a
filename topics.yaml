# The outline of the sample that `npm start` shows. Its docket, its comments and these responses are invented.
topics:
  - id: audio-only
    title: Audio-only visits
    description: Whether visits by telephone are paid for, and at what rate.
    query: audio-only OR telephone
    response: |
      We will keep paying for audio-only visits, and will pay for them at the rate of a video visit. Each claim must
      carry a modifier, so that it can be audited.
  - id: in-person
    title: The in-person visit
    description: The requirement of a visit in person every six months.
    query: in-person
    response: |
      A clinician may waive the visit where travel is a hardship.
  - id: coverage
    title: Who and what is covered
    description: Eligible practitioners, services and sites.
    query: eligible OR covered OR "originating site"
  - id: broadband
    title: Access to broadband
    query: broadband OR connection
  - id: oversight
    title: Reporting and safeguards
    query: reporting OR safeguards OR audit*

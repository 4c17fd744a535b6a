version: 1
topics:
  - { id: fees, title: Fees, response: The fee stays. }
  - { id: delay, title: Delay }
  - { id: telephone, title: Visits by telephone }
  - { id: letters, title: Letters, query: exhibit OR cover }
